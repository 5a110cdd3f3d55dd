// --sweep: one experiment at each of a series of sizes, or of values of the lab's parameter.
//
// A sweep is what shows a cache: the cost of an element is level while the data fits, and steps up
// where it stops fitting. The whole sweep must end within 30 s. So each experiment is brief, the
// next one starts only if the last one's costs say that it will end in time, and the slow
// simulations come last and get the time that is left.
#include "harness/run/sweep.h"

#include "harness/data/workload.h"
#include "harness/report/progress.h"
#include "harness/request/descriptor.h"

#include <math.h>

// An experiment is started only if it should end by then, which leaves a margin before 30 s.
static const double budget_seconds = 25;

size_t swept_value(const struct experiment *experiment) {
    return lab.parameter.name ? experiment->job.parameter : experiment->job.n;
}

static struct job job_at(const struct sweep *sweep, const struct options *options,
                         const struct counting_plan *plan, size_t value) {
    struct job job = options->job;
    job.brief = true;
    *(lab.parameter.name ? &job.parameter : &job.n) = value;
    job.simulated_n = lab.parameter.name && !options->request.n_given
                          ? quick_size(job.n, plan, 4 * QUICK_ELEMENTS)
                          : job.n;
    for (size_t i = 0; i < variant_count(); i++) {
        // A variant that ignores the parameter is measured at the first value only.
        const bool unchanged =
            lab.parameter.name && !lab.variants[i].takes_parameter && sweep->count > 0;
        job.only_checked[i] &= sweep->count == 0;
        job.chosen[i] &= !unchanged && sweep->faults[i].kind == FAULT_NONE;
    }
    return job;
}

// A guess at how long the job will take. It allows a second for the rounds, and a nanosecond to
// fill each byte. One call of each variant is taken to cost 1.5 times as much an element as at the
// last size, since the data may have left a cache.
static double seconds_for(const struct job *job, const struct sweep *sweep) {
    const struct experiment *const last = sweep->count ? &sweep->items[sweep->count - 1] : NULL;
    double ns = 0;
    for (size_t i = 0; last && i < variant_count(); i++)
        if (job->chosen[i] && last->job.chosen[i])
            ns += last->measurement.costs[i].ns.value * workload_elements(job->n);
    return 1 + 1.5 * ns / 1e9 + workload_bytes(job->n) / 1e9;
}

static size_t step_from(size_t value) {
    const bool power_of_two = (value & (value - 1)) == 0;
    // Past the lab's own range, which a size on the command line may ask for, steps grow.
    if (value == 0 || (lab.steps == LAB_EVERY_VALUE && value < lab.sweep.to))
        return value + 1;
    if (lab.steps == LAB_HALF_STEPS && value > 1)
        return value + value / (power_of_two ? 2 : 3);
    return 2 * value;
}

static size_t next_value(size_t value, size_t last) {
    do
        value = step_from(value);
    while (value < last && lab.parameter.name && !parameter_allows(value));
    return value < last ? value : last;
}

static void time_experiments(struct sweep *sweep, const struct options *options,
                             const struct counting_plan *plan, struct run_report *report) {
    const bool n_given = options->request.n_given;
    const bool ends_at_n = lab.parameter.name && !lab.parameter.most && lab.steps == LAB_DOUBLES;
    const size_t last = n_given && !lab.parameter.name ? options->job.n : lab.sweep.to;
    const size_t largest = workload_largest_size();
    for (size_t value = lab.sweep.from < last ? lab.sweep.from : last;;
         value = next_value(value, last)) {
        struct job job = job_at(sweep, options, plan, value);
        drop_for_size(&job, report);
        if (job_has_variants(&job)) {
            sweep->stopped_before = value;
            if (job.n > largest ||
                (!n_given && progress_seconds() + seconds_for(&job, sweep) > budget_seconds)) {
                sweep->end = SWEEP_OUT_OF_ROOM;
                return;
            }
            progress_show("timing %s = %zu", swept_name(), value);
            const struct experiment done = experiment_time(job, report);
            for (size_t i = 0; i < variant_count(); i++)
                if (done.faults[i].kind != FAULT_NONE)
                    sweep->faults[i] = done.faults[i];
            if (done.results.count > 0)
                APPEND(struct experiment, sweep, done);
        }
        if (value == last)
            return;
        if (ends_at_n && value >= job.n) {
            sweep->end = SWEEP_REACHED_N;
            sweep->stopped_before = next_value(value, last);
            return;
        }
    }
}

static void simulate_experiments(struct sweep *sweep, const struct options *options,
                                 struct counting_plan *plan) {
    // A size that takes over 3 s to simulate is not worth the wait. A parameter's values all are.
    const double longest_seconds = lab.parameter.name ? INFINITY : 3;
    double seconds = 0.7, work = INFINITY; // Of the last simulation.
    for (size_t at = 0; at < sweep->count; at++) {
        struct experiment *const experiment = &sweep->items[at];
        double next = 0;
        for (size_t i = 0; i < variant_count(); i++)
            next += experiment->job.chosen[i] ? workload_elements(experiment->job.simulated_n) : 0;
        const double start = progress_seconds(),
                     expected = isinf(work) ? seconds : seconds * next / work;
        if (!options->request.n_given &&
            (expected > longest_seconds || start + expected > budget_seconds))
            return;
        experiment_simulate(experiment, plan);
        seconds = progress_seconds() - start;
        work = next;
    }
}

static struct findings read_findings(const struct sweep *sweep) {
    struct lab_cost *const costs = NEW(struct lab_cost, sweep->count);
    size_t count = 0;
    for (size_t at = 0; at < sweep->count; at++) {
        const struct result *const row =
            results_find(&sweep->items[at].results, lab.variants[0].name, METRIC_CYCLES);
        if (row)
            costs[count++] =
                (struct lab_cost){(double)swept_value(&sweep->items[at]), row->figure.value};
    }
    return hooks_read_sweep(costs, count);
}

struct sweep run_sweep(const struct options *options, struct counting_plan *plan,
                       struct run_report *report) {
    struct sweep sweep = {0};
    time_experiments(&sweep, options, plan, report);
    simulate_experiments(&sweep, options, plan);
    progress_clear();
    sweep.findings = read_findings(&sweep);
    return sweep;
}
