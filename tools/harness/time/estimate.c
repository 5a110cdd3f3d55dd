#include "harness/time/estimate.h"

#include "common/fail.h"
#include "common/stats.h"
#include "harness/time/conditions.h"
#include "harness/time/summary.h"

#include <math.h>
#include <stdlib.h>

// The allowances, as fractions of the value. docs/method.md lists them too.

// Where the code and the data land moves even a loop in L1 by a few parts in a thousand.
static const double placement_allowance = 0.005;
// The clock that the core is granted differs between runs. That moves ns, but not cycles.
static const double clock_allowance = 0.05;
// The cycle is timed only after a call. Inside one of over a millisecond the clock may have moved.
static const double drift_allowance = 0.02, drifting_call_ns = 1e6;
// Some luck is settled for a whole run: which physical pages the data gets, and so which of its
// lines collide. That has moved loops in L1 by 6%. For large data, what other programs leave of L3
// and of memory's bandwidth adds to it. A loop that minds any of this also scatters a little within
// the run, so the allowance is 20 times the scatter that the clock does not explain, up to:
static const double luck_allowance = 0.06, memory_luck_allowance = 0.2;
static const double luck_per_scatter = 20;
// Beyond L2, even runs whose own samples agree within 1% differ by this much, so it is added.
static const double least_memory_luck = 0.05;
// The clock's ticks explain this much. A core whose speed wanders explains what it does to a gauge,
// and a quarter more, as that too is only an estimate.
static const double tick_scatter = 1.003, wander_margin = 1.25;
// How far apart the threads' cores are, which a host may change from run to run. That also moves
// the time to hand them a call, by up to 2 microseconds.
static const double threads_allowance = 0.15, handover_allowance_ns = 2000;
// A few samples say little of their own scatter: three get a third of this, and thirty a thirtieth.
static const double scarcity_allowance = 0.12;
// Beside a sibling that never rested, 99 recorded values in 100 were under 2.2 times the quiet one.
// It slows two variants of one run more alike than that: 99 speedups in 100 were within 1.6 times.
static const double sibling_allowance = 1.2, shared_sibling_allowance = 0.6;

// A sibling's busy spells last some tens of milliseconds, so a call of 50 ms can hold a whole one
// that the gauges at its ends do not see. A call of 5 ms is a tenth as likely to.
static const double blind_call_ns = 50e6;
// A variant whose median is this far above its value has no steady one.
static const double most_scatter = 1.25;
// Two variants that read the same arrays share their luck, all but this part of it.
static const double unshared_luck = 0.4;

// What is known of one variant's cost.
struct appraisal {
    struct summary summary;
    double scatter;        // Its samples', less the part that is the clock's and averages out.
    double own;            // Its allowances that another variant in the same run would not share.
    double luck;           // Those for luck and for handing over a call, which it would in part.
    double predictor;      // That for the branch predictor's state, which it would not.
    double faster, slower; // The factor to a second mode that lasts, on its side; else 1.
    double threads;        // That for where its threads ran.
    double exposure; // The part of its samples' time for which the sibling may have been busy.
};

// One table has one source of cycles, so the counter must have seen a quarter of each variant.
static bool counter_covers_all(const struct samples *samples) {
    size_t taken[LAB_MAX_VARIANTS] = {0}, counted[LAB_MAX_VARIANTS] = {0};
    for (size_t i = 0; i < samples->count; i++) {
        taken[samples->items[i].variant]++;
        counted[samples->items[i].variant] += isnan(samples->items[i].cycles) ? 0 : 1;
    }
    for (size_t variant = 0; variant < LAB_MAX_VARIANTS; variant++)
        if (counted[variant] * 4 < taken[variant])
            return false;
    return true;
}

// Calling any function takes about 2 ns, which is no part of a variant's work. A variant that does
// next to nothing is left with half of that, so that no cost is 0 and every speedup is a number.
static double without_call(double cost, double empty_call) {
    return fmax(cost - empty_call, empty_call / 2);
}

// The caller frees them.
static struct timings timings_of(const struct recording *recording,
                                 const struct conditions *conditions, bool counted,
                                 size_t variant) {
    const struct samples *const samples = &recording->samples;
    struct timings timings = {0};
    for (size_t i = 0; i < samples->count; i++) {
        const struct sample *const sample = &samples->items[i];
        if (sample->variant != variant || (counted && isnan(sample->cycles)))
            continue;
        const double ns = without_call(sample->ns, recording->empty_call_ns);
        const double cycle_ns = conditions->of[i].cycle_ns;
        const double calibrated = conditions->mismatch > MISMATCH_USELESS ? NAN : ns / cycle_ns;
        const double cycles =
            counted ? without_call(sample->cycles, recording->empty_call_ns / cycle_ns)
                    : calibrated;
        APPEND(
            struct timing, &timings,
            (struct timing){ns, cycles, conditions->of[i].quiet, i * STRETCHES / samples->count});
    }
    return timings;
}

static double luck_of(double scatter, double clock_scatter, bool uses_memory) {
    const double explained = fmax(tick_scatter, pow(clock_scatter, wander_margin));
    const double shown = luck_per_scatter * fmax(scatter - explained, 0);
    return uses_memory ? fmin(least_memory_luck + shown, memory_luck_allowance)
                       : fmin(shown, luck_allowance);
}

static struct appraisal weigh(const struct recording *recording,
                              const struct conditions *conditions, bool counted, size_t variant) {
    const struct timings timings = timings_of(recording, conditions, counted, variant);
    const struct summary summary = summarise(timings, recording->threaded);
    free(timings.items);
    const double call_ns = summary.ns.value;
    const double lasting = summary.other_lasts ? summary.other_mode : 1;
    struct appraisal appraisal = {.summary = summary,
                                  .predictor = recording->predictor_luck[variant],
                                  .faster = fmax(1 / lasting, 1),
                                  .slower = fmax(lasting, 1)};
    // The clock's part shrinks with the root of the samples' number: to a tenth, with 900 of them.
    const double clock = fmax(conditions->clock_scatter, 1);
    appraisal.scatter = fmax(summary.cost.scatter / clock, 1) +
                        (clock - 1) * fmin(3 / sqrt((double)summary.samples), 1);
    // A core can do some of a call's overhead beside the work, so taking it out may take too much.
    appraisal.own = (recording->empty_call_ns + recording->rounding_ns[variant]) / call_ns +
                    scarcity_allowance / (double)summary.samples +
                    (!counted && call_ns > drifting_call_ns ? drift_allowance : 0);
    appraisal.luck =
        luck_of(summary.cost.scatter, conditions->clock_scatter, recording->uses_memory);
    if (recording->threaded) {
        appraisal.luck += handover_allowance_ns / call_ns;
        appraisal.threads = threads_allowance;
    }
    // The value is of the best samples, which met less of the sibling than the run did. The square
    // fits recorded runs: a quarter of their time when it was busy for half, and all for all.
    const double busy = conditions->busy_share, own = fmax(busy, conditions->busy_shares[variant]);
    appraisal.exposure =
        summary.crowded ? own * own : busy * busy * fmin(call_ns / blind_call_ns, 1);
    return appraisal;
}

// A busy sibling only ever adds time, so it widens the interval downwards alone.
static double sibling_error(const struct appraisal *appraisal) {
    return sibling_allowance * appraisal->exposure;
}

// How much more it may have slowed `a` than `b`, as a factor.
static double uneven_slowing(const struct appraisal *a, const struct appraisal *b) {
    const double shared = fmin(a->exposure, b->exposure);
    return 1 + sibling_allowance * (a->exposure - shared) + shared_sibling_allowance * shared;
}

static struct interval cost_interval(const struct appraisal *appraisal, struct scattered cost,
                                     double allowance, double elements) {
    const double value = cost.value / elements;
    const double luck = fmax(appraisal->luck, appraisal->predictor);
    const double factor =
        1 + hypot(cost.scatter - 1, luck) + allowance + appraisal->own + appraisal->threads;
    return (struct interval){value,
                             value / factor / appraisal->faster / (1 + sibling_error(appraisal)),
                             value * factor * appraisal->slower};
}

// How far the stretches' own speedups lie from the run's: of eight, the second farthest. With
// fewer than four pairs, or pairs that agree less well than the samples do, it is as if unpaired.
static double paired_scatter(const struct summary *a, const struct summary *b, double unpaired) {
    double distances[STRETCHES];
    size_t pairs = 0;
    for (size_t i = 0; i < STRETCHES; i++) {
        const double ratio = a->by_stretch[i] / b->by_stretch[i] / (a->cost.value / b->cost.value);
        if (!isnan(ratio))
            distances[pairs++] = fmax(ratio, 1 / ratio);
    }
    return pairs < STRETCHES / 2 ? unpaired : fmin(quantile(distances, pairs, 6.0 / 7), unpaired);
}

static struct interval speedup_interval(const struct appraisal *a, const struct appraisal *b) {
    const double value = a->summary.cost.value / b->summary.cost.value;
    if (a == b)
        return (struct interval){value, value, value};
    const double unshared = fmax(fabs(a->luck - b->luck), unshared_luck * fmax(a->luck, b->luck));
    const double luck = fmax(unshared, fmax(a->predictor, b->predictor));
    const double scatter = paired_scatter(&a->summary, &b->summary, a->scatter * b->scatter);
    const double factor =
        1 + hypot(scatter - 1, luck) + placement_allowance + hypot(a->own, b->own) + a->threads;
    return (struct interval){value,
                             value / factor / uneven_slowing(a, b) / fmax(a->faster, b->slower),
                             value * factor * uneven_slowing(b, a) * fmax(a->slower, b->faster)};
}

struct measurement estimate(const struct recording *recording) {
    const struct conditions conditions = conditions_of(recording);
    const bool counted = counter_covers_all(&recording->samples);
    struct measurement found = {.cycle_source = counted ? SOURCE_COUNTER : SOURCE_CALIBRATED,
                                .counter = recording->counter,
                                .uses_memory = recording->uses_memory,
                                .medians = recording->threaded,
                                .ghz = conditions.ghz,
                                .empty_call_ns = recording->empty_call_ns,
                                .migrations = recording->migrations,
                                .mismatch = conditions.mismatch};
    const double cycles_allowance = placement_allowance + (counted ? 0 : conditions.mismatch);
    struct appraisal appraisals[LAB_MAX_VARIANTS];
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        appraisals[i] = weigh(recording, &conditions, counted, i);
        const struct summary *const summary = &appraisals[i].summary;
        // The clock's ticks alone part the samples of a call that is hardly longer than one.
        const bool resolved = appraisals[i].own < MOST_UNSAID_ERROR;
        found.costs[i] = (struct cost){
            .samples = summary->samples,
            .ns = cost_interval(&appraisals[i], summary->ns, clock_allowance, recording->elements),
            .cycles = cost_interval(&appraisals[i], summary->cycles, cycles_allowance,
                                    recording->elements),
            .other_mode = resolved ? summary->other_mode : NAN,
            .crowded = summary->crowded && sibling_error(&appraisals[i]) > MOST_UNSAID_ERROR};
        found.quiet_samples += summary->quiet;
        found.core_shared |= found.costs[i].crowded;
        found.unsteady |= resolved && !summary->crowded && summary->cost.scatter > most_scatter;
    }
    for (size_t a = 0; a < LAB_MAX_VARIANTS; a++)
        for (size_t b = 0; b < LAB_MAX_VARIANTS; b++)
            found.speedups[a][b] = speedup_interval(&appraisals[a], &appraisals[b]);
    free(conditions.of);
    return found;
}
