// Sums up one round: a single figure for each variant, and the evidence on how far to trust it.
//
// Two things can change from one sample to the next, with no change in the code that is timed:
//
// - The length of a cycle. A sample of 2,340 ns is 8,190 cycles at 3.5 GHz and 6,552 at 2.8, so
//   each is divided by a cycle that was timed within a millisecond of it.
// - Whether the core's other hardware thread was busy (base/sibling.h). A sample is *quiet* when
//   the window gauge was at its idle level on both sides of it.
//
// The figure is the median of the quiet samples, or of all if hardly any was quiet. An interrupt
// that triples one sample in ten does not move a median, and neither does a rare fast one.
#ifndef ROUND_H
#define ROUND_H

#include "harness/time/recording.h"

// Each is for one call.
struct round_cost {
    size_t samples;        // Those that the figures rest on; 0 if the variant was not timed.
    double ns, cycles;     // The cycles are calibrated.
    double counted_cycles; // By the hardware counter; NAN if it saw too few of the samples.
    double quiet_share;    // Of all its samples; 0 if the figures rest on all of them.
    double window;         // What the gauge read round those samples, in cycles.
};

// It holds no pointer, so the process that measures can hand it to its parent whole.
struct round {
    struct conditions conditions;
    struct round_cost costs[LAB_MAX_VARIANTS];
    double level; // The window gauge's steady level in this round, or NAN.
    double ghz;
    double mismatch; // Between the two chains that time a cycle: 0.01 is 1%.
};

// `idle_level` is the lowest that the machine had shown before, or NAN.
struct round round_of(const struct recording *recording, double idle_level);

#endif
