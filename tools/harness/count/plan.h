// Where a run's counts come from: the hardware, or valgrind.
#ifndef PLAN_H
#define PLAN_H

#include "base/results.h"
#include "harness/count/geometry.h"
#include "harness/request/options.h"

struct counting_plan {
    enum counting counting;
    struct geometry geometry;
    bool own_cache;        // The geometry's L1 is this machine's.
    bool simulated;        // At least once, so far.
    char *why_no_valgrind; // NULL when it can run this binary.
    bool missed;           // A simulation was wanted, and valgrind cannot run.
    char *failure;         // Of the simulation that failed, after which none is tried.
};

// Ends the program when --simulate was given and valgrind cannot run.
struct counting_plan plan_counting(const struct options *options);
// Says on stderr why counts are missing or approximate, and frees the plan. False if a simulation
// failed.
bool finish_counting(struct counting_plan *plan);

// Whether the table has a column for a metric from instructions to context switches.
bool shows_count(const struct counting_plan *plan, enum metric metric);

// About as many elements as simulate in half a second.
#define QUICK_ELEMENTS 0x1p22
// The size at or below `n` that has at most this many `elements`, or is the smallest whose data
// still overflows the cache.
size_t quick_size(size_t n, const struct counting_plan *plan, double elements);

#endif
