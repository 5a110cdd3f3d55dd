// --sweep: an experiment at each size, or at each value of the parameter.
#ifndef SWEEP_H
#define SWEEP_H

#include "harness/request/options.h"
#include "harness/run/experiment.h"

enum sweep_end {
    SWEEP_WHOLE,
    SWEEP_OUT_OF_ROOM, // Time or memory did not allow the next value.
    SWEEP_REACHED_N    // A parameter such as a tile changes nothing once it is n or more.
};

struct sweep {
    struct experiment *items;
    size_t count, capacity;
    struct fault faults[LAB_MAX_VARIANTS];
    enum sweep_end end;
    size_t stopped_before;    // The first value that was left out.
    struct findings findings; // What the hooks read off it.
};

// A size on the command line ends a sweep of sizes, and is the size of a sweep of the parameter.
struct sweep run_sweep(const struct options *options, struct counting_plan *plan,
                       struct run_report *report);
// Its n, or its parameter in a lab that has one.
size_t swept_value(const struct experiment *experiment);

#endif
