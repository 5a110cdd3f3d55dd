#include "harness/time/conditions.h"

#include "common/fail.h"
#include "common/gauge.h"
#include "common/sibling.h"
#include "common/stats.h"
#include "harness/time/summary.h"

#include <math.h>
#include <stdlib.h>

// Anything that disturbs a chain slows it, so the two are compared at their fastest 2%.
static const double undisturbed_quantile = 0.02;
// A core's clock keeps its speed for about a millisecond.
static const double clock_steady_ns = 1e6;
// Even an idle sibling wakes for an interrupt, so among many readings one in eight may see it.
static const double most_busy_share = 0.125;

// The readings, in cycles. One in which only the window was timed takes the rest from the last.
struct timeline {
    double *cycle_ns;
    struct sibling_sign *signs;
    double idle_level;
};

static bool was_quiet(const struct timeline *timeline, size_t at) {
    return sibling_was_idle(timeline->signs[at].window_cycles, timeline->idle_level);
}

// Over the readings that `timeline` shows to be quiet; without one, over all.
static struct calibration compare_chains(const struct gauge_readings *readings,
                                         const struct timeline *timeline) {
    struct numbers adds = {0}, multiplies = {0};
    for (size_t i = 0; i < readings->count; i++) {
        if (!isnan(readings->items[i].add_ns) && (!timeline || was_quiet(timeline, i))) {
            numbers_add(&adds, readings->items[i].add_ns);
            numbers_add(&multiplies, readings->items[i].multiply_ns);
        }
    }
    const struct calibration calibration =
        cross_check(quantile(adds.items, adds.count, undisturbed_quantile),
                    quantile(multiplies.items, multiplies.count, undisturbed_quantile));
    numbers_free(&adds);
    numbers_free(&multiplies);
    return calibration;
}

static double cycle_of(const struct gauge_reading *reading, double multiply_cycles) {
    return fmin(reading->add_ns, reading->multiply_ns / multiply_cycles);
}

// The cycle that the nearest calibrating reading on one side of `at` timed, or NAN if that was over
// a millisecond away. `step` is 1 or -1.
static double cycle_beside(const struct gauge_readings *readings, size_t at, int step,
                           double multiply_cycles) {
    const struct gauge_reading *const all = readings->items;
    // Going back from the first reading wraps round to past the last.
    for (size_t i = at + (size_t)step; i < readings->count; i += (size_t)step) {
        if (fabs(all[i].at_ns - all[at].at_ns) > clock_steady_ns)
            break;
        if (!isnan(all[i].add_ns))
            return cycle_of(&all[i], multiply_cycles);
    }
    return NAN;
}

static struct timeline timeline_of(const struct recording *recording, double multiply_cycles) {
    const struct gauge_readings *const readings = &recording->readings;
    struct timeline timeline = {NEW(double, readings->count),
                                NEW(struct sibling_sign, readings->count), NAN};
    double cycle_ns = NAN, loop_ns = NAN;
    for (size_t i = 0; i < readings->count; i++) {
        if (!isnan(readings->items[i].add_ns)) {
            // The shortest of three: one timing that an interrupt slowed by 20% would make the
            // samples after it seem 20% faster than they were.
            cycle_ns = fmin(cycle_of(&readings->items[i], multiply_cycles),
                            fmin(cycle_beside(readings, i, -1, multiply_cycles),
                                 cycle_beside(readings, i, 1, multiply_cycles)));
            loop_ns = readings->items[i].loop_ns;
        }
        timeline.cycle_ns[i] = cycle_ns;
        timeline.signs[i] =
            (struct sibling_sign){readings->items[i].window_ns / cycle_ns, loop_ns / cycle_ns};
    }
    timeline.idle_level =
        sibling_idle_level(timeline.signs, readings->count, recording->may_have_sibling);
    return timeline;
}

// The share of the readings round a sample that saw the sibling busy. A short sample is judged by
// the one on each side of it. The gauges cannot see into a call of 10 ms, so that is judged by
// every reading from 10 ms before it to 10 ms after.
static double busy_round(const struct sample *sample, const struct gauge_readings *readings,
                         const struct timeline *timeline, size_t after) {
    const struct gauge_reading *const all = readings->items;
    size_t first = sample->reading, last = after, busy = 0;
    while (first > 0 && all[sample->reading].at_ns - all[first - 1].at_ns < sample->ns)
        first--;
    while (last + 1 < readings->count && all[last + 1].at_ns - all[after].at_ns < sample->ns)
        last++;
    for (size_t i = first; i <= last; i++)
        busy += was_quiet(timeline, i) ? 0 : 1;
    return (double)busy / (double)(last - first + 1);
}

// The window touches no memory, so what scatter its quiet timings have is the clock's.
static double scatter_of_clock(const struct timeline *timeline, size_t count) {
    struct numbers windows = {0};
    for (size_t i = 0; i < count; i++)
        if (was_quiet(timeline, i))
            numbers_add(&windows, timeline->signs[i].window_cycles);
    return scatter_among(&windows);
}

struct conditions conditions_of(const struct recording *recording) {
    const struct gauge_readings *const readings = &recording->readings;
    const struct calibration calibration = compare_chains(readings, NULL);
    struct timeline timeline = timeline_of(recording, calibration.multiply_cycles);
    // A sibling that slows even the chains all the time also spoils the gauges' cycle.
    if (recording->may_have_sibling && calibration.mismatch > MISMATCH_DOUBTFUL)
        timeline.idle_level = NAN;
    // One that rests now and then slows them only beside the samples that are not used.
    const double mismatch =
        fmin(calibration.mismatch, compare_chains(readings, &timeline).mismatch);
    struct conditions conditions = {.of = NEW(struct condition, recording->samples.count),
                                    .ghz = 1 / quantile(timeline.cycle_ns, readings->count, 0.5),
                                    .mismatch = mismatch,
                                    .clock_scatter = scatter_of_clock(&timeline, readings->count)};
    double busy_ns = 0, all_ns = 0, taken[LAB_MAX_VARIANTS] = {0};
    for (size_t i = 0; i < recording->samples.count; i++) {
        const struct sample *const sample = &recording->samples.items[i];
        const size_t after = sample->reading + (sample->reading + 1 < readings->count);
        const double busy = busy_round(sample, readings, &timeline, after);
        // The cycle is the one after the sample: wide vector code can lower the clock, which then
        // stays low for a moment.
        conditions.of[i] = (struct condition){timeline.cycle_ns[after], busy <= most_busy_share};
        const double ns = readings->items[after].at_ns - readings->items[sample->reading].at_ns;
        busy_ns += busy * ns;
        all_ns += ns;
        conditions.busy_shares[sample->variant] += busy;
        taken[sample->variant]++;
    }
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        conditions.busy_shares[i] /= taken[i];
    conditions.busy_share = busy_ns / all_ns;
    free(timeline.cycle_ns);
    free(timeline.signs);
    return conditions;
}
