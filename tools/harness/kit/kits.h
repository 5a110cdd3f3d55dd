// The kits that plug into the core through hooks.
#ifndef KITS_H
#define KITS_H

#include "harness/request/hooks.h"

extern const struct kit points_kit;      // points.c: points, divided among a job's ranks.
extern const struct kit blas_kit;        // blas.c: a library to compare with.
extern const struct kit cache_sizes_kit; // caches.c: read off a sweep.
extern const struct kit cache_ways_kit;  // caches.c

// A stretch of a sweep over which the cost hardly changes, as it does within one cache.
struct level {
    double cycles;
    double last_swept; // The largest swept value that is still on this level; NAN for the top one.
};

// The arithmetic of the last two kits. It takes costs in the order of the sweep, and returns the
// number of levels that it found, up to `most`. A level ends where the cost has come the fraction
// `climb` of the way to the next, or has nearly tripled.
size_t find_levels(const struct lab_cost *costs, size_t count, double climb, struct level *levels,
                   size_t most);

#endif
