// Reads a staircase off a sweep.
#ifndef STEPS_H
#define STEPS_H

#include "base/base.h"
#include "harness/lab.h"

struct level {
    double cycles;
    double last_swept; // The largest swept value that is still on this level; NAN for the top one.
};

// Takes costs in the order of the sweep, and returns the number of levels that it found, up to
// `most`. A level ends where the cost has come the fraction `climb` of the way to the next, or has
// nearly tripled.
size_t find_levels(const struct lab_cost *costs, size_t count, double climb, struct level *levels,
                   size_t most);

#endif
