// The typed report: what is written reads back the same, and no damage to it crashes the reader.
#include "common/run_report.h"
#include "../unit/check.h"

static struct run_report made_up(void) {
    struct run_report report = {.lab = {.title = "tiles\tand\nlines", .plot = PLOT_CLIMB},
                                .n = 1 + below(999),
                                .seed = UINT64_MAX,
                                .empty_call_ns = NAN,
                                .disturbances = 1U << DISTURBED_SIBLING};
    APPEND(struct described_variant, &report.lab.variants,
           (struct described_variant){"tiled", true, 2, 8});
    for (size_t i = below(4); i > 0; i--) {
        const double value = 1 / (double)(3 + below(999));
        results_add(
            &report.results, "tiled",
            (struct result){"", 64, 4096, METRIC_CYCLES, {value, NAN, 1}, SOURCE_CALIBRATED, i});
        APPEND(struct cache_mark, &report.lab.marks, (struct cache_mark){64, i, 32768});
        APPEND(struct finding, &report.findings, (struct finding){"l1_ways", NAN, "no step"});
    }
    APPEND(struct variant_fault, &report.faults,
           (struct variant_fault){"yours", FAULT_REMEMBERED, 7, "remembers"});
    APPEND(struct omission, &report.omissions, (struct omission){"blas", "it needs a library"});
    APPEND(struct speedup, &report.speedups, (struct speedup){"naive", "tiled", {2, 1.5, 2.5}});
    return report;
}

static void check_round_trip(void) {
    struct run_report written = made_up(), read;
    char *const text = run_report_text(&written);
    CHECK(run_report_read(text, &read));
    CHECK(same(read.lab.title, "tiles and lines") && read.lab.plot == PLOT_CLIMB);
    CHECK(read.n == written.n && read.seed == UINT64_MAX && isnan(read.empty_call_ns));
    CHECK(read.disturbances == 1U << DISTURBED_SIBLING &&
          read.results.count == written.results.count);
    for (size_t i = 0; i < read.results.count; i++)
        CHECK(read.results.items[i].figure.value == written.results.items[i].figure.value &&
              read.results.items[i].parameter == written.results.items[i].parameter);
    CHECK(run_report_variant(&read, "tiled")->takes_parameter && !run_report_fault(&read, "tiled"));
    CHECK(run_report_fault(&read, "yours")->kind == FAULT_REMEMBERED);
    CHECK(same(run_report_omission(&read, "blas")->words, "it needs a library"));
    CHECK(run_report_speedup(&read, "naive", "tiled").low == 1.5);
    CHECK(isnan(run_report_speedup(&read, "tiled", "naive").value));

    char *const damaged = mutate(text);
    if (run_report_read(damaged, &read))
        for (size_t i = 0; i < read.faults.count; i++)
            CHECK(fault_name(read.faults.items[i].kind) != NULL);
    text[below(strlen(text))] = '\0';
    CHECK(!run_report_read(text, &read) && read.results.count == 0);
}

int main(void) {
    for (int i = 0; i < 2000; i++)
        check_round_trip();
    return 0;
}
