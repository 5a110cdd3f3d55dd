// What timing a lab's variants found: the cost of each, how they compare, and what disturbed them.
// It holds no pointer, so the child process that measures can hand it to its parent whole.
#ifndef MEASUREMENT_H
#define MEASUREMENT_H

#include "common/counter.h"
#include "common/gauge.h"
#include "common/results.h"
#include "harness/lab.h"

// A run that had its CPU for less than this part of the time was sharing it with another process.
#define LEAST_CPU_SHARE 0.9
// A run says so in words when a value may be further off than this.
#define MOST_UNSAID_ERROR 0.08

struct cost {
    size_t samples;             // Those that the value rests on; 0 if it was not timed.
    struct interval ns, cycles; // For each element.
    // A second, rarer cost that many samples had, as a multiple of the usual one; NAN for none.
    double other_mode;
    bool crowded;                         // Too few of its samples had the core to themselves.
    struct interval events[METRIC_COUNT]; // For each element, where `counted`.
    bool counted[METRIC_COUNT];
};

struct measurement {
    struct cost costs[LAB_MAX_VARIANTS];
    // speedups[a][b] is a's cost over b's, so 2 says that b is twice as fast. NAN if either is
    // absent.
    struct interval speedups[LAB_MAX_VARIANTS][LAB_MAX_VARIANTS];
    enum source cycle_source;
    enum counter_state counter;
    bool uses_memory; // The data lies beyond L2, or the system does the work.
    bool medians;     // The values are medians, as some variant has threads.
    double ghz;
    double empty_call_ns; // What calling a function that does nothing takes.
    size_t quiet_samples; // Of all variants together.
    // What may have disturbed the run.
    double cpu_share;  // The part of the run for which this thread had its CPU.
    size_t migrations; // The times that the system moved this thread to another CPU.
    double mismatch;   // Between the two chains that time a cycle.
    bool core_shared;  // The core's other hardware thread was hardly ever idle.
    bool unsteady;     // The quiet samples of some variant lie far apart.
    // What may have kept a variant from showing what it is for.
    bool threads_share_core;
};

#endif
