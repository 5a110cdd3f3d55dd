// The raw material of a measurement: what the sampler saw, before anything is concluded from it.
//
// A *sample* is one timed span of a variant: one call, or a few short calls in a row. A *reading*
// is one timing of the gauges (common/gauge.h). Every sample has a reading before it and a reading
// after it, which tell how fast the core was and whether it was shared:
//
//     reading  sample  reading  sample  reading ...
//
// With LAB_SAMPLES=FILE a lab writes its recording there as text, for you to plot or to replay.
#ifndef RECORDING_H
#define RECORDING_H

#include "common/counter.h"
#include "harness/lab.h"

#include <stdio.h>

// Each gauge's time for one operation.
struct gauge_reading {
    double at_ns; // When it began, by now_ns().
    double window_ns;
    double add_ns, multiply_ns, loop_ns; // Timed in the first reading and every 0.1 ms, else NAN.
};

struct sample {
    size_t variant;
    size_t reading;    // The index of the reading just before it.
    double ns, cycles; // For one call. The cycles are the hardware counter's, or NAN.
};

struct recording {
    // Both are in the order taken.
    struct gauge_readings {
        struct gauge_reading *items;
        size_t count, capacity;
    } readings;
    struct samples {
        struct sample *items;
        size_t count, capacity;
    } samples;
    double elements;      // In one call.
    double empty_call_ns; // What calling a function that does nothing takes.
    // By how much the clock's ticks may put one call's time out, for each variant.
    double rounding_ns[LAB_MAX_VARIANTS];
    double predictor_luck[LAB_MAX_VARIANTS]; // Each variant's, from the lab.
    size_t migrations; // The times that the system moved this thread to another CPU.
    enum counter_state counter;
    bool may_have_sibling; // See common/sibling.h.
    bool uses_memory;      // The data is over 3/4 of L2, or the operating system's work is timed.
    bool threaded;         // Some variant runs on several threads.
};

// A line of facts about the run, then one for each reading (R) and each sample (S).
void recording_write(const struct recording *recording, FILE *file);
void recording_free(struct recording *recording);

#endif
