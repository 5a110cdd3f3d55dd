// On a cloud's host the sibling can be busy nine tenths of the time, and rests for a millisecond
// here and there. So every turn first asks whether it rests. If so, the turn goes to an experiment
// that still lacks quiet samples. If not, it goes to one that has few samples of any kind, so that
// there is an answer even if the sibling never rests.
#include "cli/probe/survey.h"

#include "base/cores.h"
#include "base/gauge.h"
#include "base/machine.h"
#include "base/sibling.h"
#include "cli/probe/deduce.h"
#include "cli/probe/experiments.h"
#include "cli/probe/samples.h"

enum { AMPLE_SAMPLES = 9 };

struct surveyor {
    struct apparatus apparatus;
    struct stopwatch stopwatch;
    struct all_series all;
    struct gauge_lengths lengths;
    struct numbers windows; // What the gauge has read since the last move to another CPU.
    double idle, last_bytes;
    size_t wanted; // Quiet samples in each series.
    size_t next_quiet, next_shared;
};

struct gauges {
    double cycle_ns, window_cycles;
};

// An interrupt in the chain of adds would make the window seem fast, so the cycle is timed twice.
static struct gauges read_gauges(struct surveyor *surveyor) {
    const struct stopwatch *const stopwatch = &surveyor->stopwatch;
    const size_t adds = GAUGE_BLOCK * (1 + surveyor->lengths.adds / 2 / GAUGE_BLOCK);
    const double first_ns = gauge_time(stopwatch, GAUGE_ADDS, adds);
    const double window_ns = gauge_time(stopwatch, GAUGE_WINDOW, surveyor->lengths.windows);
    const double cycle_ns = fmin(first_ns, gauge_time(stopwatch, GAUGE_ADDS, adds));
    numbers_add(&surveyor->windows, window_ns / cycle_ns);
    return (struct gauges){cycle_ns, window_ns / cycle_ns};
}

// A sample is dropped when it is too short to time well, or the clock's rate changed during it.
// Returns what the gauges read after it.
static struct gauges take_sample(struct surveyor *surveyor, struct size_samples *series,
                                 double wanted_ns, struct gauges before) {
    apparatus_run(&surveyor->apparatus, 1 + series->laps / 4);
    const double start = now_ns(), operations = apparatus_run(&surveyor->apparatus, series->laps),
                 ns = now_ns() - start - surveyor->stopwatch.overhead_ns;
    const struct gauges after = read_gauges(surveyor);
    series->laps = (size_t)ceil((double)series->laps * wanted_ns / fmax(ns, wanted_ns / 64));
    if (ns >= wanted_ns / 4 && fabs(after.cycle_ns / before.cycle_ns - 1) <= MISMATCH_DOUBTFUL) {
        numbers_add(&series->cycles, ns / operations / fmin(before.cycle_ns, after.cycle_ns));
        numbers_add(&series->gauge_cycles, fmax(before.window_cycles, after.window_cycles));
    }
    return after;
}

// A core may hold back a stream that fills its units: a Zen 3 starts at 3.3 instructions a cycle,
// and reaches its 6 after some milliseconds. So a stream is warmed up and sampled as a lab's
// variant.
static void take_turn(struct surveyor *surveyor, struct size_samples *series,
                      struct gauges gauges) {
    const double warm_up_ns = 8e6, stream_sample_ns = 100e3;
    apparatus_set_up(&surveyor->apparatus, series->experiment, series->x);
    if (series->experiment >= EXPERIMENT_MULTIPLY_CHAIN) {
        take_sample(surveyor, series, surveyor->stopwatch.sample_ns, gauges);
        return;
    }
    for (const double end = now_ns() + warm_up_ns; now_ns() < end;)
        apparatus_run(&surveyor->apparatus, series->laps);
    gauges = read_gauges(surveyor);
    for (int i = 0; i < AMPLE_SAMPLES; i++)
        gauges = take_sample(surveyor, series,
                             fmax(stream_sample_ns, surveyor->stopwatch.sample_ns), gauges);
}

static bool is_needed(const struct surveyor *surveyor, const struct size_samples *series) {
    return series->experiment != EXPERIMENT_BYTES || (double)series->x <= surveyor->last_bytes;
}

// Short experiments with one point give figures, and not only a step's place, so they get more.
static bool lacks_quiet(const struct surveyor *surveyor, const struct size_samples *series) {
    const size_t wanted = surveyor->wanted * (series->experiment < EXPERIMENT_NOP_WINDOW ? 3 : 1);
    return is_needed(surveyor, series) && quiet_samples(series, surveyor->idle) < wanted;
}

static bool lacks_any(const struct surveyor *surveyor, const struct size_samples *series) {
    return is_needed(surveyor, series) && series->cycles.count < AMPLE_SAMPLES;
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

// Returns what the kernel says of the sibling meanwhile: the part of the time that it was busy.
static double take_turns(struct surveyor *surveyor, double until_ns) {
    const struct sibling_ticks ticks = sibling_ticks_now();
    while (now_ns() < until_ns) {
        const struct gauges gauges = read_gauges(surveyor);
        struct size_samples *const series =
            at_level(gauges.window_cycles, surveyor->idle)
                ? next_that(lacks_quiet, surveyor, &surveyor->next_quiet)
                : next_that(lacks_any, surveyor, &surveyor->next_shared);
        if (series)
            take_turn(surveyor, series, gauges);
    }
    const double busy = sibling_busy_since(ticks);
    surveyor->idle =
        fmin(surveyor->idle, steady_level(surveyor->windows.items, surveyor->windows.count, busy));
    numbers_free(&surveyor->windows);
    return busy;
}

// Returns the fewest quiet samples that a series has.
static size_t take_stock(struct surveyor *surveyor) {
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
        const size_t count = quiet_samples(series, surveyor->idle);
        if (is_needed(surveyor, series) && count < fewest)
            fewest = count;
    }
    return fewest;
}

static struct surveyor surveyor_make(enum survey_scope scope, double idle) {
    struct surveyor surveyor = {.stopwatch = stopwatch_survey(), .idle = idle};
    if (scope == SURVEY_ALL)
        surveyor.apparatus = apparatus_make();
    surveyor.lengths = gauge_lengths(&surveyor.stopwatch);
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

struct curves survey_core(enum survey_scope scope, const char *bin_folder) {
    // An emulator's figures describe no CPU, and are not worth waiting for.
    const double start = now_ns(), turn_ns = scope == SURVEY_ALL ? 40e6 : 10e6,
                 most_ns = scope == SURVEY_UNITS ? 0.25e9
                           : emulator_name()     ? 2.5e9
                                                 : 9.3e9;
    const struct cpu_list cpus = cpus_to_try();
    ask_for_fast_core();
    struct surveyor surveyor = surveyor_make(scope, idle_level_load(bin_folder));
    bool evidence = sibling_may_be_hidden() && !emulator_name(); // That the core can be shared.
    size_t fewest = 0;
    for (size_t turn = 0; now_ns() - start < most_ns; turn++) {
        if (cpus.count > 0)
            pin_to(cpus.items[turn % cpus.count]);
        // Every series gets enough to be read before any gets more.
        surveyor.wanted = fewest < FEWEST_SAMPLES ? FEWEST_SAMPLES : AMPLE_SAMPLES;
        evidence |= take_turns(&surveyor, now_ns() + turn_ns) > 0.5;
        fewest = take_stock(&surveyor);
        // A third of the way through the time, enough will do.
        if (fewest >= (now_ns() - start < most_ns / 3 ? AMPLE_SAMPLES : FEWEST_SAMPLES))
            break;
    }
    struct curves curves = curves_of(&surveyor.all, surveyor.idle);
    for (struct curve *curve = curves.of; curve < curves.of + EXPERIMENT_COUNT; curve++)
        for (size_t i = 0; i < curve->count; i++)
            curve->items[i].shared &= evidence;
    idle_level_keep(bin_folder, surveyor.idle);
    all_series_free(&surveyor.all);
    free(cpus.items);
    return curves;
}
