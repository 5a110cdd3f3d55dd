// An experiment is a job and all that came of it: times, counts and faults.
//
// A plain run is one experiment, and a sweep is one for each size. Here the rounds' costs become
// results: rows that each have a variant, a metric, a value with its interval, and a source. The
// table, the CSV and the typed report are all made from those rows.
//
//     struct experiment done = experiment_time(job, &plan);
//     experiment_simulate(&done, &plan);
//     results_find(&done.results, "chain4", METRIC_CYCLES)->figure.value
#include "harness/run/experiment.h"

#include "base/machine.h"
#include "harness/count/events.h"
#include "harness/count/simulate.h"
#include "harness/data/workload.h"
#include "harness/report/record.h"
#include "harness/report/warnings.h"
#include "harness/request/availability.h"
#include "harness/request/identity.h"

static void add_row(struct experiment *experiment, size_t variant, enum metric metric,
                    struct interval figure, enum source source) {
    const size_t n = source == SOURCE_SIMULATED ? experiment->job.simulated_n : experiment->job.n;
    if (source != SOURCE_SIMULATED && emulator_name())
        source = SOURCE_EMULATED;
    results_add(&experiment->results, lab.variants[variant].name,
                (struct result){"", (double)n, workload_elements(n), metric, figure, source,
                                experiment->job.parameter});
}

static double flops_of(const struct lab_variant *variant, size_t parameter) {
    const bool scaled = variant->takes_parameter && lab.parameter.scales_flops;
    return (variant->flops > 0 ? variant->flops : lab.flops) * (scaled ? (double)parameter : 1);
}

static void add_shares_of_peak(struct results *results) {
    const struct result *const found =
        peak_variant() ? results_find(results, peak_variant()->name, METRIC_GFLOPS) : NULL;
    if (!found)
        return;
    const struct interval peak = found->figure;
    for (size_t i = 0, count = results->count; i < count; i++) {
        struct result row = results->items[i];
        if (row.metric != METRIC_GFLOPS)
            continue;
        row.metric = METRIC_PERCENT_OF_PEAK;
        row.figure = (struct interval){100 * row.figure.value / peak.value,
                                       100 * row.figure.low / peak.value,
                                       100 * row.figure.high / peak.value};
        results_add(results, results->items[i].variant, row);
    }
}

static void add_timed_rows(struct experiment *experiment, size_t i) {
    const struct measurement *const found = &experiment->outcome.measurement;
    const struct cost *const cost = &found->costs[i];
    const double flops = flops_of(&lab.variants[i], experiment->job.parameter);
    add_row(experiment, i, METRIC_NS, cost->ns, SOURCE_CLOCK);
    add_row(experiment, i, METRIC_CYCLES, cost->cycles, found->cycle_source);
    add_row(experiment, i, METRIC_GFLOPS, rate_of(flops, cost->ns), SOURCE_CLOCK);
    add_row(experiment, i, METRIC_GB_PER_S, rate_of(lab.variants[i].bytes, cost->ns), SOURCE_CLOCK);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (cost->events.counted[metric])
            add_row(experiment, i, metric, cost->events.of[metric], SOURCE_COUNTER);
}

struct experiment experiment_time(struct job job, const struct counting_plan *plan) {
    job.count_events = plan->counting == COUNT_AS_NEEDED;
    struct experiment experiment = {.job = job, .outcome = run_rounds(job)};
    const struct outcome *const outcome = &experiment.outcome;
    for (size_t i = 0; i < variant_count(); i++) {
        if (outcome->void_reasons[i])
            announce_omission(lab.variants[i].name, outcome->void_reasons[i]);
        experiment.job.chosen[i] =
            outcome->measurement.costs[i].rounds > 0 && outcome->faults[i].kind == FAULT_NONE;
        if (experiment.job.chosen[i])
            add_timed_rows(&experiment, i);
    }
    add_shares_of_peak(&experiment.results);
    return experiment;
}

static bool all_counted(const struct experiment *experiment, enum metric metric) {
    for (size_t i = 0; i < variant_count(); i++)
        if (experiment->job.chosen[i] &&
            !experiment->outcome.measurement.costs[i].events.counted[metric])
            return false;
    return true;
}

static bool wants_simulation(const struct experiment *experiment,
                             const struct counting_plan *plan) {
    bool wanted = plan->counting == COUNT_SIMULATED && job_has_variants(&experiment->job);
    for (enum metric metric = FIRST_HARDWARE_EVENT; metric <= LAST_HARDWARE_EVENT; metric++)
        wanted |= shows_count(plan, metric) && !all_counted(experiment, metric);
    return wanted;
}

// A metric has one source for all variants, or they could not be compared.
static void drop_metric(struct results *results, enum metric metric) {
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].metric != metric)
            results->items[kept++] = results->items[i];
    results->count = kept;
}

void experiment_simulate(struct experiment *experiment, struct counting_plan *plan) {
    if (!wants_simulation(experiment, plan) || plan->failure)
        return;
    struct job job = experiment->job;
    job.n = job.simulated_n;
    for (size_t i = 0; i < variant_count(); i++)
        job.chosen[i] &=
            !job.never_simulated[i] && !lab.variants[i].threads_wait && can_run_at(i, job.n);
    struct dump dumps[LAB_MAX_VARIANTS];
    plan->missed = plan->why_no_valgrind;
    if (plan->missed || (plan->failure = simulate(&job, &plan->geometry, dumps)))
        return;
    plan->simulated = true;
    for (enum metric metric = FIRST_HARDWARE_EVENT; metric <= LAST_HARDWARE_EVENT; metric++) {
        if (all_counted(experiment, metric))
            continue;
        drop_metric(&experiment->results, metric);
        for (size_t i = 0; i < variant_count(); i++) {
            if (!job.chosen[i])
                continue;
            const double each = dumps[i].counts[metric] / workload_elements(job.n);
            add_row(experiment, i, metric, (struct interval){each, each, each}, SOURCE_SIMULATED);
        }
    }
}

void experiment_record(const struct experiment *experiment) {
    for (size_t i = 0; i < experiment->results.count; i++)
        APPEND(struct result, &this_run.results, experiment->results.items[i]);
    if (experiment->results.count > 0)
        this_run.disturbances |= disturbances_of(&experiment->outcome.measurement);
}
