// Works out from the gauges what state the core was in during each sample.
//
// Two things can change from one sample to the next, with no change in the code that is timed:
//
// - The length of a cycle. A sample of 2,340 ns is 8,190 cycles at 3.5 GHz and 6,552 at 2.8, so
//   each is divided by a cycle that was timed within a millisecond of it.
// - Whether the core's other hardware thread was busy (common/sibling.h). A sample is *quiet* when
//   the readings round it say that it was not.
//
//     struct conditions conditions = conditions_of(&recording);
//     if (conditions.of[i].quiet)
//         cycles = recording.samples.items[i].ns / conditions.of[i].cycle_ns;
//     free(conditions.of);
#ifndef CONDITIONS_H
#define CONDITIONS_H

#include "harness/time/recording.h"

struct condition {
    double cycle_ns;
    bool quiet;
};

struct conditions {
    struct condition *of; // One for each sample.
    double ghz;
    double mismatch; // Between the two chains that time a cycle: 0.01 is 1%.
    // The median over the 10th percentile that the clock alone gives samples; NAN with no quiet
    // one.
    double clock_scatter;
    // The part of the time for which the sibling was busy: in the run, and round each variant's
    // samples.
    double busy_share, busy_shares[LAB_MAX_VARIANTS];
};

struct conditions conditions_of(const struct recording *recording);

#endif
