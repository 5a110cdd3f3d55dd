// One pass over this rank's rows, as a rank of a job makes it. Nothing is repeated, so that a
// `perf stat` round the process counts little but that pass.
#include "harness/kit/pass.h"

#include "base/cores.h"
#include "base/gauge.h"
#include "base/number.h"
#include "base/run_report.h"
#include "harness/count/plan.h"
#include "harness/count/simulate.h"
#include "harness/data/workload.h"
#include "harness/request/identity.h"
#include "harness/run/call.h"

#include <unistd.h>

// The plain version would take longer than the pass itself, so it is asked only about a few points.
static void check_small(const struct job *job, size_t variant) {
    enum { SIZE = 22 }; // At this size the points pose as a middle rank's.
    const struct lab_data *const data = workload_create_small(job, SIZE);
    const uint64_t expected = check_prepare(variant, data), got = lab.variants[variant].run(data);
    if (compare_answers(variant, got, expected).kind != FAULT_NONE)
        fail(STATUS_FAILED,
             "variant %s is wrong for rows %zu to %zu of %d: it returned %.12g, not %.12g; "
             "work that size through by hand",
             lab.variants[variant].name, data->first_row, data->end_row - 1, SIZE, real_of(got),
             real_of(expected));
    workload_destroy(data);
}

static struct rank_report blank_report(struct rank rank, size_t n) {
    struct rank_report report = {.rank = rank.index,
                                 .ranks = rank.count,
                                 .n = n,
                                 .dimensions = lab_dimensions(),
                                 .references = NAN,
                                 .misses = NAN,
                                 .cores = "-"};
    gethostname(report.host, sizeof report.host - 1);
    if (!*report.host || strpbrk(report.host, " \t"))
        snprintf(report.host, sizeof report.host, "unnamed");
    const struct cpu_places places = allowed_places();
    for (size_t i = 0, used = 0; i < places.cores && used + 16 < sizeof report.cores; i++)
        used +=
            (size_t)snprintf(report.cores + used, 16, "%s%d", i ? "," : "", places.items[i].core);
    free(places.items);
    return report;
}

// A counter of references that sees none is one that a hypervisor offers but does not drive.
static void time_pass(lab_function *run, const struct lab_data *data, bool count,
                      struct rank_report *report) {
    struct counter references = {0}, misses = {0};
    if (count && counter_open(&references, METRIC_CACHE_REFERENCES) == COUNTER_WORKS)
        counter_open(&misses, METRIC_CACHE_MISSES);
    const struct perf_reading before[] = {counter_read(&references), counter_read(&misses)};
    const double start = now_ns();
    const uint64_t result = run(data);
    report->seconds = (now_ns() - start) / 1e9;
    const double counts[] = {count_between(before[0], counter_read(&references)).value,
                             count_between(before[1], counter_read(&misses)).value};
    report->start = start / 1e9;
    report->checksum = real_of(result);
    if ((counts[0] > 0 || data->first_row == data->end_row) && !isnan(counts[0] + counts[1])) {
        report->references = counts[0];
        report->misses = counts[1];
    }
    counter_close(&references);
    counter_close(&misses);
}

static void simulate_pass(const struct options *options, size_t variant,
                          struct rank_report *report) {
    struct counting_plan plan = plan_counting(options);
    const struct job job = job_of_one(&options->job, variant);
    struct dump dumps[LAB_MAX_VARIANTS];
    const char *const failure = simulate(&job, &plan.geometry, dumps);
    if (failure)
        fail(STATUS_FAILED, "%s", failure);
    report->references = dumps[variant].counts[METRIC_LOADS] + dumps[variant].counts[METRIC_STORES];
    report->misses = dumps[variant].counts[METRIC_L1D_MISSES];
    finish_counting(&plan);
}

// The checksum comes last, where scripts look for it.
static char *describe_pass(const struct rank_report *report, const char *variant,
                           const struct lab_data *data, const struct options *options) {
    struct text line = {0};
    text_printf(&line, "rank %zu/%zu %s: %zu of %zu rows in %.4f s", report->rank, report->ranks,
                variant, data->end_row - data->first_row, data->n, report->seconds);
    if (options->counting == COUNT_SIMULATED)
        text_printf(&line, ", %.0f simulated L1d misses", report->misses);
    if (lab_flag("--checksum"))
        text_printf(&line, ", checksum %s", format_number(report->checksum, 12).text);
    text_printf(&line, "\n");
    return text_take(&line);
}

void run_pass(const struct options *options, struct rank rank) {
    const struct job *const job = &options->job;
    const bool as_rank = lab_flag("--as-rank");
    for (size_t i = 0; i < variant_count(); i++)
        if (job->chosen[i])
            check_small(job, i);
    const struct lab_data *const data = workload_create(job);
    for (size_t i = 0; i < variant_count(); i++) {
        if (!job->chosen[i])
            continue;
        struct rank_report report = blank_report(rank, job->n);
        prepare_clean_call(i, data);
        time_pass(lab.variants[i].run, data, as_rank && options->counting == COUNT_AS_NEEDED,
                  &report);
        if (options->counting == COUNT_SIMULATED)
            simulate_pass(options, i, &report);
        // In one write, so that no other rank's line can break into it.
        char *const line = as_rank ? rank_report_line(&report)
                                   : describe_pass(&report, lab.variants[i].name, data, options);
        fflush(stdout);
        fputs(line, stdout);
        fflush(stdout);
        free(line);
    }
    workload_destroy(data);
}
