// Sums up the samples of one variant: which to use, their value, and how far they scatter.
//
// Only the quiet samples are used, when there are enough. Most noise adds time, so the value is a
// low one, their 10th percentile. But noise does not only add time: a loop that waits for memory
// can have a rare fast *mode*, a second cluster of samples. If a fifth of them take 1.06 cycles and
// the rest 1.51, a low percentile would give 1.06, which a rerun may never see. So where there are
// two modes, the value comes from the one that has more samples.
//
//     struct timings timings = {0};
//     APPEND(struct timing, &timings, ...);
//     const struct summary summary = summarise(timings, false);
#ifndef SUMMARY_H
#define SUMMARY_H

#include "common/stats.h"

#include <stdbool.h>
#include <stddef.h>

// A run is cut into this many stretches of time, so that variants can be compared in each.
enum { STRETCHES = 8 };
// A variant has had a fair share of quiet samples when one in this many is quiet.
enum { FAIR_ONE_IN = 8 };

// A sample, with what the gauges said of it. Its figures are for one call.
struct timing {
    double ns, cycles; // The cycles are NAN in all of a run's timings, or in none.
    bool quiet;
    size_t stretch;
};

struct timings {
    struct timing *items;
    size_t count, capacity;
};

// A value, and the ordinary sample as a multiple of it: 4.0 with a median of 4.2 has 1.05.
struct scattered {
    double value, scatter;
};

struct summary {
    size_t quiet;
    size_t samples; // Those that were used.
    bool crowded;   // Too few were quiet, so all were used.
    struct scattered ns, cycles;
    // The rest are by cycles, or by ns in a run that has none.
    struct scattered cost;
    double by_stretch[STRETCHES]; // The value of each stretch alone; NAN if it has no sample.
    double other_mode;            // As a multiple of the usual one; NAN for none.
    bool other_lasts;             // It was the usual one in some stretch, so it may be in a rerun.
};

// Threads that fight for a line run faster when one is held up. So with `threads`, where noise
// takes time away as often as it adds it, the value is the median, and modes are not sought.
struct summary summarise(struct timings timings, bool threads);

// The scatter of some timings, as if they were a variant's quiet samples. Frees them.
double scatter_among(struct numbers *timings);

#endif
