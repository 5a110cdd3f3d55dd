// The probe's samples, and how they become curves. Pure arithmetic.
//
// While the core's other hardware thread (its sibling) is busy, ours has half the window and shares
// the units and caches. So each sample notes what the gauge of base/sibling.h read around it, and
// is called quiet when that is the gauge's idle level.
#ifndef PROBE_SAMPLES_H
#define PROBE_SAMPLES_H

#include "base/stats.h"
#include "cli/probe/curves.h"

// The samples of one experiment at one size.
struct size_samples {
    enum experiment experiment;
    size_t x, laps;
    struct numbers cycles, gauge_cycles;
};

struct all_series {
    struct size_samples *items;
    size_t count, capacity;
};

void all_series_free(struct all_series *all);

// `idle` is the idle level, or NAN when the sibling was never seen to rest.
size_t quiet_samples(const struct size_samples *series, double idle);

// A size with fewer quiet samples than this is read from all of its samples, and marked as shared.
// A curve ends before its first size that has fewer samples of any kind.
enum { FEWEST_SAMPLES = 3 };
struct curves curves_of(const struct all_series *all, double idle);
void curves_free(struct curves *curves);

#endif
