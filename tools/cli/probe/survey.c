// On a cloud's host the sibling can be busy nine tenths of the time, and idle for a millisecond
// here and there. So before each sample the gauge tells whether it is idle. If so, the sample is of
// an experiment that still lacks quiet ones. If not, it is of one that has few samples of any kind,
// so that there is an answer even if the sibling is never idle.
#include "cli/probe/survey.h"

#include "cli/probe/deduce.h"
#include "cli/probe/experiments.h"
#include "common/cores.h"
#include "common/gauge.h"
#include "common/machine.h"
#include "common/sibling.h"

#include <math.h>

enum { WANTED_SAMPLES = 9 };

struct survey {
    struct testbed testbed;
    struct stopwatch stopwatch;
    struct sample_sets all;
    struct gauge_lengths lengths;
    struct numbers windows;         // What the gauge has read since the last move to another CPU.
    double idle;                    // The gauge's idle level; NAN until it is known.
    double last_bytes;              // The largest ring to time for now.
    size_t wanted;                  // Quiet samples in each set.
    size_t fewest;                  // The quiet samples of the set that has the fewest.
    bool can_share;                 // There is evidence that this core has a sibling.
    size_t next_quiet, next_shared; // Where in `all` to look for the next set that lacks samples.
};

struct gauges {
    double cycle_ns, window_cycles;
};

// An interrupt in the chain of adds would make the window seem fast, so the cycle is timed twice.
static struct gauges read_gauges(struct survey *survey) {
    const struct stopwatch *const stopwatch = &survey->stopwatch;
    const size_t adds = GAUGE_BLOCK * (1 + survey->lengths.adds / 2 / GAUGE_BLOCK);
    const double first_ns = gauge_time(stopwatch, GAUGE_ADDS, adds);
    const double window_ns = gauge_time(stopwatch, GAUGE_WINDOW, survey->lengths.windows);
    const double cycle_ns = fmin(first_ns, gauge_time(stopwatch, GAUGE_ADDS, adds));
    numbers_add(&survey->windows, window_ns / cycle_ns);
    return (struct gauges){cycle_ns, window_ns / cycle_ns};
}

// A sample is dropped when it is too short to time well, or the clock's rate changed during it.
// Returns what the gauges read after it.
static struct gauges take_sample(struct survey *survey, struct sample_set *set, double wanted_ns,
                                 struct gauges before) {
    testbed_run(&survey->testbed, 1 + set->iterations / 4);
    const double start = now_ns(), operations = testbed_run(&survey->testbed, set->iterations),
                 ns = now_ns() - start - survey->stopwatch.overhead_ns;
    const struct gauges after = read_gauges(survey);
    set->iterations = (size_t)ceil((double)set->iterations * wanted_ns / fmax(ns, wanted_ns / 64));
    if (ns >= wanted_ns / 4 && fabs(after.cycle_ns / before.cycle_ns - 1) <= MISMATCH_DOUBTFUL) {
        numbers_add(&set->cycles, ns / operations / fmin(before.cycle_ns, after.cycle_ns));
        numbers_add(&set->gauge_cycles, fmax(before.window_cycles, after.window_cycles));
    }
    return after;
}

// A core may throttle a loop that fills its units: a Zen 3 starts at 3.3 instructions a cycle, and
// reaches its 6 after some milliseconds. So a throughput loop is warmed up first, as a lab's
// variant is.
static void run_experiment(struct survey *survey, struct sample_set *set, struct gauges gauges) {
    const double warm_up_ns = 8e6, throughput_sample_ns = 100e3;
    testbed_set_up(&survey->testbed, set->experiment, set->x);
    if (set->experiment >= EXPERIMENT_MULTIPLY_CHAIN) {
        take_sample(survey, set, survey->stopwatch.sample_ns, gauges);
        return;
    }
    for (const double end = now_ns() + warm_up_ns; now_ns() < end;)
        testbed_run(&survey->testbed, set->iterations);
    gauges = read_gauges(survey);
    for (int i = 0; i < WANTED_SAMPLES; i++)
        gauges = take_sample(survey, set, fmax(throughput_sample_ns, survey->stopwatch.sample_ns),
                             gauges);
}

static bool is_needed(const struct survey *survey, const struct sample_set *set) {
    return set->experiment != EXPERIMENT_BYTES || (double)set->x <= survey->last_bytes;
}

// An experiment with one point gets three times the samples, as its value is itself a fact. A curve
// need only show where its step is.
static bool lacks_quiet(const struct survey *survey, const struct sample_set *set) {
    const size_t wanted = survey->wanted * (set->experiment < EXPERIMENT_NOP_WINDOW ? 3 : 1);
    return is_needed(survey, set) && quiet_samples(set, survey->idle) < wanted;
}

static bool lacks_any(const struct survey *survey, const struct sample_set *set) {
    return is_needed(survey, set) && set->cycles.count < WANTED_SAMPLES;
}

static struct sample_set *next_set(bool (*lacks)(const struct survey *, const struct sample_set *),
                                   const struct survey *survey, size_t *cursor) {
    for (size_t tried = 0; tried < survey->all.count; tried++) {
        struct sample_set *const set = &survey->all.items[(*cursor)++ % survey->all.count];
        if (lacks(survey, set))
            return set;
    }
    return NULL;
}

static void sample_until(struct survey *survey, double until_ns) {
    while (now_ns() < until_ns) {
        const struct gauges gauges = read_gauges(survey);
        struct sample_set *const set = at_level(gauges.window_cycles, survey->idle)
                                           ? next_set(lacks_quiet, survey, &survey->next_quiet)
                                           : next_set(lacks_any, survey, &survey->next_shared);
        if (set)
            run_experiment(survey, set, gauges);
    }
}

// Adapts the rings to the samples so far. Returns the fewest quiet samples that a set has.
static size_t review_samples(struct survey *survey) {
    const struct curves curves = curves_of(&survey->all, survey->idle);
    const double line = deduce_facts(&curves).of[FACT_LINE_BYTES].value;
    const struct curve *const rings = &curves.of[EXPERIMENT_BYTES];
    if (line > (double)survey->testbed.line_bytes) { // Rings so far had two nodes in a line.
        survey->testbed.line_bytes = (size_t)line;
        survey->testbed.nodes = 0;
        for (struct sample_set *at = survey->all.items; at < survey->all.items + survey->all.count;
             at++)
            if (at->experiment == EXPERIMENT_BYTES)
                at->cycles.count = at->gauge_cycles.count = 0;
    }
    // Large rings are slow to go round, so they grow only until the L2's end is in sight.
    const double reached = rings->count > 0 ? rings->items[rings->count - 1].x : 0;
    survey->last_bytes = fmin(last_useful_bytes(&curves), fmax(4 * reached, 0x1p20));

    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < survey->all.count; i++) {
        const struct sample_set *const set = &survey->all.items[i];
        const size_t count = quiet_samples(set, survey->idle);
        if (is_needed(survey, set) && count < fewest)
            fewest = count;
    }
    return fewest;
}

static struct survey survey_make(enum survey_scope scope, double idle) {
    struct survey survey = {.stopwatch = stopwatch_survey(), .idle = idle};
    if (scope == SURVEY_ALL)
        survey.testbed = testbed_make();
    survey.lengths = gauge_lengths(&survey.stopwatch);
    const enum experiment last = scope == SURVEY_ALL ? EXPERIMENT_BYTES : EXPERIMENT_MULTIPLY_CHAIN;
    for (enum experiment experiment = 0; experiment <= last; experiment++)
        for (size_t x = 0;
             testbed_can_run(&survey.testbed, experiment) && (x = next_size(experiment, x));)
            APPEND(struct sample_set, &survey.all,
                   (struct sample_set){.experiment = experiment, .x = x, .iterations = 8});
    return survey;
}

// A few cores of the kind that labs run on: each has its own sibling, and its own idle moments.
static struct cpu_list cpus_to_try(void) {
    const double best = core_rating(cpu_for_labs());
    const struct cpu_places places = allowed_places();
    struct cpu_list cpus = {0};
    for (size_t i = 0; i < places.cores; i++)
        if (core_rating(places.items[i].cpu) >= SAME_KIND_OF_CORE * best)
            APPEND(int, &cpus, places.items[i].cpu);
    return cpus;
}

// Samples for a slice of time on one CPU. The samples are kept. All else goes in an arena, as there
// are up to 230 slices, and each reads /proc/stat and makes every curve.
static void run_slice(struct survey *survey, double slice_ns) {
    // Every set gets enough to be read before any gets more.
    survey->wanted = survey->fewest < FEWEST_SAMPLES ? FEWEST_SAMPLES : WANTED_SAMPLES;
    const double until_ns = now_ns() + slice_ns;
    struct arena arena = {0};
    arena_enter(&arena);
    const struct sibling_ticks ticks = sibling_ticks_now();
    arena_leave(&arena);
    sample_until(survey, until_ns);
    arena_enter(&arena);
    const double busy = sibling_busy_since(ticks);
    survey->can_share |= busy > 0.5;
    survey->idle =
        fmin(survey->idle, steady_level(survey->windows.items, survey->windows.count, busy));
    survey->windows.count = 0;
    survey->fewest = review_samples(survey);
    arena_release(&arena);
}

struct curves survey_core(enum survey_scope scope, const char *bin_folder) {
    // An emulator's figures describe no CPU, and are not worth waiting for.
    const double start = now_ns(), slice_ns = scope == SURVEY_ALL ? 40e6 : 10e6,
                 most_ns = scope == SURVEY_UNITS ? 0.25e9
                           : emulator_name()     ? 2.5e9
                                                 : 9.3e9;
    const struct cpu_list cpus = cpus_to_try();
    ask_for_fast_core();
    struct survey survey = survey_make(scope, idle_level_load(bin_folder));
    survey.can_share = sibling_may_be_hidden() && !emulator_name();
    for (size_t slice = 0; now_ns() - start < most_ns; slice++) {
        if (cpus.count > 0)
            pin_to(cpus.items[slice % cpus.count]);
        run_slice(&survey, slice_ns);
        // Once a third of the time has gone, the fewest samples that can be read will do.
        if (survey.fewest >= (now_ns() - start < most_ns / 3 ? WANTED_SAMPLES : FEWEST_SAMPLES))
            break;
    }
    struct curves curves = curves_of(&survey.all, survey.idle);
    for (struct curve *curve = curves.of; curve < curves.of + EXPERIMENT_COUNT; curve++)
        for (size_t i = 0; i < curve->count; i++)
            curve->items[i].shared &= survey.can_share;
    idle_level_keep(bin_folder, survey.idle);
    return curves;
}
