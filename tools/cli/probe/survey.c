// On a cloud's host the sibling can be busy nine tenths of the time, and rests for a millisecond
// here and there. So every turn first asks whether it rests. If so, the turn goes to an experiment
// that still lacks quiet samples; if not, to one that bears sharing.
#include "cli/probe/survey.h"

#include "cli/probe/deduce.h"
#include "cli/probe/experiments.h"
#include "cli/probe/samples.h"
#include "common/cores.h"
#include "common/emulator.h"
#include "common/fail.h"
#include "common/gauge.h"
#include "common/sibling.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

struct surveyor {
    struct apparatus apparatus;
    struct stopwatch stopwatch;
    struct all_series all;
    size_t adds; // How long the gauges run.
    struct {
        struct sibling_sign *items;
        size_t count, capacity;
    } signs;
    size_t signs_read; // How many there were when `idle` was last worked out.
    double idle, last_bytes;
    size_t wanted; // Quiet samples in each series.
    size_t next_quiet, next_shared;
};

struct gauges {
    double cycle_ns, window_cycles;
};

static struct gauges read_gauges(const struct surveyor *surveyor) {
    const double cycle_ns = gauge_time(&surveyor->stopwatch, GAUGE_ADDS, 4 * surveyor->adds);
    return (struct gauges){
        cycle_ns, gauge_time(&surveyor->stopwatch, GAUGE_WINDOW, surveyor->adds) / cycle_ns};
}

// An interrupt in the chain of adds would make the other gauges seem fast, so it is timed twice.
static void add_sign(struct surveyor *surveyor, struct gauges gauges) {
    const double loop_ns = gauge_time(&surveyor->stopwatch, GAUGE_LOOP, 4 * surveyor->adds),
                 again_ns = gauge_time(&surveyor->stopwatch, GAUGE_ADDS, 4 * surveyor->adds);
    if (fabs(again_ns / gauges.cycle_ns - 1) < 0.01)
        APPEND(struct sibling_sign, &surveyor->signs,
               (struct sibling_sign){gauges.window_cycles, loop_ns / gauges.cycle_ns});
}

// A sample is dropped when it is too short to time well, or the clock's rate changed during it.
static void take_sample(struct surveyor *surveyor, struct size_samples *series,
                        struct gauges before) {
    apparatus_set_up(&surveyor->apparatus, series->experiment, series->x);
    apparatus_run(&surveyor->apparatus, 1 + series->laps / 4);
    const double start = now_ns(), operations = apparatus_run(&surveyor->apparatus, series->laps),
                 ns = now_ns() - start - surveyor->stopwatch.overhead_ns;
    const struct gauges after = read_gauges(surveyor);
    const double wanted_ns = surveyor->stopwatch.sample_ns;
    series->laps = (size_t)ceil((double)series->laps * wanted_ns / fmax(ns, wanted_ns / 64));
    if (ns < wanted_ns / 4 || fabs(after.cycle_ns / before.cycle_ns - 1) > 0.01)
        return;
    numbers_add(&series->cycles, ns / operations / fmin(before.cycle_ns, after.cycle_ns));
    numbers_add(&series->gauge_cycles, fmax(before.window_cycles, after.window_cycles));
}

static bool is_needed(const struct surveyor *surveyor, const struct size_samples *series) {
    return series->experiment != EXPERIMENT_BYTES || (double)series->x <= surveyor->last_bytes;
}

// Short experiments with one point give figures, and not only a step's place, so they get more.
static bool lacks_quiet(const struct surveyor *surveyor, const struct size_samples *series) {
    const size_t wanted = surveyor->wanted * (series->experiment < EXPERIMENT_NOP_WINDOW ? 3 : 1);
    if (surveyor->wanted == FEWEST_SAMPLES && bears_sharing(series->experiment))
        return false; // Quiet turns are too scarce for it yet.
    return is_needed(surveyor, series) && quiet_samples(series, surveyor->idle) < wanted;
}

enum { SHARED_SAMPLES = 24 };
static bool lacks_any(const struct surveyor *surveyor, const struct size_samples *series) {
    (void)surveyor;
    return bears_sharing(series->experiment) && series->cycles.count < SHARED_SAMPLES;
}

static struct size_samples *next_that(bool (*lacks)(const struct surveyor *,
                                                    const struct size_samples *),
                                      const struct surveyor *surveyor, size_t *cursor) {
    for (size_t tried = 0; tried < surveyor->all.count; tried++) {
        struct size_samples *const series = &surveyor->all.items[(*cursor)++ % surveyor->all.count];
        if (lacks(surveyor, series))
            return series;
    }
    return NULL;
}

static void take_turns(struct surveyor *surveyor, double until_ns) {
    bool shared_done = false;
    for (size_t turn = 0; now_ns() < until_ns; turn++) {
        const struct gauges gauges = read_gauges(surveyor);
        struct size_samples *series = NULL;
        if (sibling_was_idle(gauges.window_cycles, surveyor->idle))
            series = next_that(lacks_quiet, surveyor, &surveyor->next_quiet);
        else if (!shared_done)
            shared_done = !(series = next_that(lacks_any, surveyor, &surveyor->next_shared));
        if (series)
            take_sample(surveyor, series, gauges);
        if (turn % 4 == 0)
            add_sign(surveyor, series ? read_gauges(surveyor) : gauges);
    }
}

// Returns the fewest quiet samples that a series has.
static size_t take_stock(struct surveyor *surveyor) {
    if (surveyor->signs.count > surveyor->signs_read * 9 / 8) {
        surveyor->signs_read = surveyor->signs.count;
        const double level =
            sibling_idle_level(surveyor->signs.items, surveyor->signs.count, sibling_possible());
        surveyor->idle = isnan(level) ? surveyor->idle : level; // A long busy spell can blur it.
    }
    struct curves curves = curves_of(&surveyor->all, surveyor->idle);
    const double line = deduce_facts(&curves).of[FACT_LINE_BYTES].value;
    const struct curve *const rings = &curves.of[EXPERIMENT_BYTES];
    if (line > (double)surveyor->apparatus.line_bytes) { // Rings so far had two nodes in a line.
        surveyor->apparatus.line_bytes = (size_t)line;
        surveyor->apparatus.nodes = 0;
        for (struct size_samples *at = surveyor->all.items;
             at < surveyor->all.items + surveyor->all.count; at++)
            if (at->experiment == EXPERIMENT_BYTES)
                at->cycles.count = at->gauge_cycles.count = 0;
    }
    // Large rings are slow to go round, so they grow only until the L2's end is in sight.
    const double reached = rings->count > 0 ? rings->items[rings->count - 1].x : 0;
    surveyor->last_bytes = fmin(last_useful_bytes(&curves), fmax(4 * reached, 0x1p20));
    curves_free(&curves);

    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < surveyor->all.count; i++) {
        const struct size_samples *const series = &surveyor->all.items[i];
        const size_t count =
            bears_sharing(series->experiment) && series->cycles.count >= SHARED_SAMPLES
                ? SIZE_MAX
                : quiet_samples(series, surveyor->idle);
        if (is_needed(surveyor, series) && count < fewest)
            fewest = count;
    }
    return fewest;
}

// Whether the rings that find L1's ways have only samples beside a busy sibling. On most cores
// those will do, but a Zen 5's sibling can hold 2 ways of the 12.
static bool ways_are_shared(const struct surveyor *surveyor) {
    for (size_t i = 0; i < surveyor->all.count; i++) {
        const struct size_samples *const series = &surveyor->all.items[i];
        if (series->experiment >= EXPERIMENT_APART_4K &&
            series->experiment <= EXPERIMENT_APART_64K &&
            quiet_samples(series, surveyor->idle) < FEWEST_SAMPLES)
            return true;
    }
    return false;
}

static struct surveyor surveyor_make(enum survey_scope scope) {
    struct surveyor surveyor = {.stopwatch = stopwatch_survey(), .idle = NAN};
    if (scope == SURVEY_ALL)
        surveyor.apparatus = apparatus_make();
    // At 3 GHz each gauge takes about half as long as a sample.
    surveyor.adds = GAUGE_BLOCK * (size_t)ceil(0.4 * surveyor.stopwatch.sample_ns / GAUGE_BLOCK);
    const enum experiment last = scope == SURVEY_ALL ? EXPERIMENT_BYTES : EXPERIMENT_MULTIPLY_CHAIN;
    for (enum experiment experiment = 0; experiment <= last; experiment++)
        for (size_t x = 0;
             apparatus_can_run(&surveyor.apparatus, experiment) && (x = next_size(experiment, x));)
            APPEND(struct size_samples, &surveyor.all,
                   (struct size_samples){.experiment = experiment, .x = x, .laps = 8});
    return surveyor;
}

// A few cores of the kind that labs run on: each has its own sibling, and its own quiet spells.
static struct cpu_list cpus_to_try(void) {
    const double best = core_rating(cpu_for_labs());
    const struct cpu_places places = allowed_places();
    struct cpu_list cpus = {0};
    for (size_t i = 0; i < places.cores; i++)
        if (core_rating(places.items[i].cpu) >= SAME_KIND_OF_CORE * best)
            APPEND(int, &cpus, places.items[i].cpu);
    free(places.items);
    return cpus;
}

struct survey survey_core(enum survey_scope scope) {
    enum { AMPLE_SAMPLES = 9 };
    // An emulator's figures describe no CPU, and are not worth waiting for.
    const double start = now_ns(), turn_ns = scope == SURVEY_ALL ? 40e6 : 5e6,
                 most_ns = scope == SURVEY_UNITS ? 0.25e9
                           : emulator_name()     ? 2.5e9
                                                 : 9.3e9;
    const struct cpu_list cpus = cpus_to_try();
    ask_for_fast_core();
    struct surveyor surveyor = surveyor_make(scope);
    size_t fewest = 0;
    for (size_t turn = 0; now_ns() - start < most_ns; turn++) {
        if (cpus.count > 0)
            pin_to(cpus.items[turn % cpus.count]);
        // Every series gets enough to be read before any gets more.
        surveyor.wanted = fewest < FEWEST_SAMPLES ? FEWEST_SAMPLES : AMPLE_SAMPLES;
        if (fewest < FEWEST_SAMPLES) // And the units and the window come first.
            surveyor.next_quiet = 0;
        take_turns(&surveyor, now_ns() + turn_ns);
        fewest = take_stock(&surveyor);
        // A third of the way through the time, enough will do.
        if (fewest >= (now_ns() - start < most_ns / 3 ? AMPLE_SAMPLES : FEWEST_SAMPLES) &&
            !ways_are_shared(&surveyor))
            break;
    }
    struct survey survey = {curves_of(&surveyor.all, surveyor.idle), fewest < FEWEST_SAMPLES,
                            ways_are_shared(&surveyor)};
    // An idle level that was met too seldom even to fill the windows' curves may have been chance.
    const bool rare = scope == SURVEY_ALL && survey.disturbed &&
                      survey.curves.of[EXPERIMENT_MIXED_WINDOW].count == 0;
    if (rare || shows_sibling(&survey.curves)) {
        curves_free(&survey.curves);
        survey = (struct survey){curves_of(&surveyor.all, NAN), true, true};
    }
    all_series_free(&surveyor.all);
    free(surveyor.signs.items);
    free(cpus.items);
    return survey;
}
