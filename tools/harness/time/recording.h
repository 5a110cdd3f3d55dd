// The raw material of one round: what the sampler saw, before anything is concluded from it.
//
// A *sample* is one timed span of a variant: one call, or a few short calls in a row. A *reading*
// is one timing of the gauges (base/gauge.h). Every sample has a reading before it and a reading
// after it, which tell how fast the core was and whether it was shared:
//
//     reading  sample  reading  sample  reading ...
//
// With LAB_SAMPLES=FILE a lab writes its recordings there as text, for you to plot or to replay.
#ifndef RECORDING_H
#define RECORDING_H

#include "base/counter.h"
#include "harness/lab.h"

// Each gauge's time for one operation.
struct gauge_reading {
    double at_ns; // When it began, by now_ns().
    double window_ns, add_ns, multiply_ns;
};

struct sample {
    size_t variant;
    size_t reading;    // The index of the reading just before it.
    double ns, cycles; // For one call. The cycles are the hardware counter's, or NAN.
};

// What holds for a whole round.
struct conditions {
    double elements;      // In one call.
    double empty_call_ns; // What calling a function that does nothing takes.
    // By how much the clock's ticks may put one call's time out, for each variant.
    double rounding_ns[LAB_MAX_VARIANTS];
    double cpu_share;    // The part of the time for which the threads had their CPUs.
    double sibling_busy; // The part for which the kernel says that the sibling was busy, or NAN.
    bool guest;          // A hypervisor may be hiding a sibling.
    size_t migrations;   // The times that the system moved this thread to another CPU.
    enum counter_state counter;
};

struct recording {
    struct conditions conditions;
    // Both are in the order taken.
    struct gauge_readings {
        struct gauge_reading *items;
        size_t count, capacity;
    } readings;
    struct samples {
        struct sample *items;
        size_t count, capacity;
    } samples;
};

// A line of conditions, then one for each reading (R) and each sample (S).
void recording_write(const struct recording *recording, FILE *file);
void recording_free(struct recording *recording);

#endif
