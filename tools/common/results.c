#include "common/results.h"

#include "common/csv.h"
#include "common/number.h"

#include <math.h>

struct interval exactly(double value) {
    return (struct interval){value, NAN, NAN};
}

struct interval rate_of(double each, struct interval ns) {
    each = each > 0 ? each : NAN;
    return (struct interval){each / ns.value, each / ns.high, each / ns.low};
}

const char *metric_name(enum metric metric) {
    static const char *const names[METRIC_COUNT] = {
        [METRIC_NS] = "ns",
        [METRIC_CYCLES] = "cycles",
        [METRIC_INSTRUCTIONS] = "instructions",
        [METRIC_LOADS] = "loads",
        [METRIC_STORES] = "stores",
        [METRIC_L1D_MISSES] = "l1d_misses",
        [METRIC_LLC_MISSES] = "llc_misses",
        [METRIC_BRANCH_MISSES] = "branch_misses",
        [METRIC_PAGE_FAULTS] = "page_faults",
        [METRIC_CONTEXT_SWITCHES] = "context_switches",
        [METRIC_CYCLES_PER_ITERATION] = "cycles_per_iteration",
        [METRIC_TOTAL_CYCLES] = "total_cycles",
        [METRIC_IPC] = "ipc",
        [METRIC_BLOCK_RTHROUGHPUT] = "block_rthroughput",
        [METRIC_CACHE_REFERENCES] = "cache_references",
        [METRIC_CACHE_MISSES] = "cache_misses",
        [METRIC_GFLOPS] = "gflops",
        [METRIC_GB_PER_S] = "gb_per_s",
        [METRIC_PERCENT_OF_PEAK] = "percent_of_peak",
    };
    return names[metric];
}

const char *metric_label(enum metric metric) {
    static const char *const labels[METRIC_COUNT] = {
        [METRIC_L1D_MISSES] = "L1d misses",
        [METRIC_LLC_MISSES] = "LLC misses",
        [METRIC_BRANCH_MISSES] = "branch misses",
        [METRIC_PAGE_FAULTS] = "page faults",
        [METRIC_CONTEXT_SWITCHES] = "switches",
        [METRIC_GFLOPS] = "GFLOPS",
        [METRIC_GB_PER_S] = "GB/s",
        [METRIC_PERCENT_OF_PEAK] = "% of peak",
    };
    return labels[metric] ? labels[metric] : metric_name(metric);
}

bool metric_is_rate(enum metric metric) {
    return metric >= METRIC_GFLOPS && metric < METRIC_COUNT;
}

const char *source_name(enum source source) {
    static const char *const names[SOURCE_COUNT] = {
        [SOURCE_COUNTER] = "counter",       [SOURCE_CLOCK] = "clock",
        [SOURCE_CALIBRATED] = "calibrated", [SOURCE_SIMULATED] = "simulated",
        [SOURCE_MODEL] = "model",           [SOURCE_EMULATED] = "emulated",
        [SOURCE_SYSTEM] = "system",         [SOURCE_SHARED] = "shared",
    };
    return names[source];
}

enum metric metric_named(const char *name) {
    enum metric metric = 0;
    while (metric < METRIC_COUNT && !same(name, metric_name(metric)))
        metric++;
    return metric;
}

enum source source_named(const char *name) {
    enum source source = 0;
    while (source < SOURCE_COUNT && !same(name, source_name(source)))
        source++;
    return source;
}

void results_add(struct results *results, const char *variant, struct result row) {
    if (!isfinite(row.figure.value))
        return;
    snprintf(row.variant, sizeof row.variant, "%s", variant);
    APPEND(struct result, results, row);
}

const struct result *results_find(const struct results *results, const char *variant,
                                  enum metric metric) {
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].metric == metric && same(results->items[i].variant, variant))
            return &results->items[i];
    return NULL;
}

// No program here calls setlocale, so the decimal mark is always a point.
void results_write_csv(const struct results *results, const char *lab, FILE *file) {
    fprintf(file, "%s\n", RESULTS_CSV_HEADER);
    for (size_t i = 0; i < results->count; i++) {
        const struct result *const row = &results->items[i];
        fprintf(file, "%s,", lab);
        write_cell(row->variant, ',', file);
        fprintf(file, ",%s,%s,%s,%s,%s,%s,%s\n", format_number(row->size, 1).text,
                format_number(row->elements, 1).text, metric_name(row->metric),
                format_number(row->figure.value, 5).text, format_number(row->figure.low, 5).text,
                format_number(row->figure.high, 5).text, source_name(row->source));
    }
}
