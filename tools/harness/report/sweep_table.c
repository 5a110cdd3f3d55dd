// A sweep has a table for each metric, with a row for each size and a column for each variant.
#include "harness/report/sweep_table.h"

#include "common/number.h"
#include "common/table.h"
#include "harness/data/workload.h"
#include "harness/report/run_table.h"
#include "harness/report/warnings.h"
#include "harness/request/descriptor.h"

// A variant that ignores the parameter is measured at the first value only.
static const struct result *figure_at(const struct sweep *sweep, size_t at, size_t variant,
                                      enum metric metric) {
    const bool once = lab.parameter.name && !lab.variants[variant].takes_parameter;
    return results_find(&sweep->items[once ? 0 : at].results, lab.variants[variant].name, metric);
}

static void print_columns(const struct sweep *sweep, enum metric metric, const size_t *variants,
                          size_t count) {
    // With over five variants there is no room for the column of bytes.
    const bool bytes = !lab.parameter.name && count <= 5;
    char align[LAB_MAX_VARIANTS + 3];
    snprintf(align, sizeof align, "%.*s", (int)count + 1 + bytes, "rrrrrrrrrrrrrrrrrr");
    struct table table = {.align = align, .header_rows = 1};
    table_cell(&table, "%s", swept_name());
    if (bytes)
        table_cell(&table, "data");
    for (size_t i = 0; i < count; i++)
        table_cell(&table, "%s", lab.variants[variants[i]].name);
    for (size_t at = 0; at < sweep->count; at++) {
        table_cell(&table, "%zu", swept_value(&sweep->items[at]));
        if (bytes)
            table_cell(&table, "%s", format_bytes(workload_touched(sweep->items[at].job.n)).text);
        for (size_t i = 0; i < count; i++) {
            const struct result *const row = figure_at(sweep, at, variants[i], metric);
            table_cell(&table, "%s", row ? format_number(row->figure.value, 3).text : "-");
        }
    }
    table_print(&table, stdout);
}

static void print_metric(const struct sweep *sweep, enum metric metric) {
    size_t variants[LAB_MAX_VARIANTS], count = 0;
    const struct result *example = NULL;
    for (size_t i = 0; i < variant_count(); i++) {
        const struct result *row = NULL;
        for (size_t at = 0; at < sweep->count && !row; at++)
            row = figure_at(sweep, at, i, metric);
        if (row) {
            variants[count++] = i;
            example = row;
        }
    }
    if (!example)
        return;
    printf("\n%s%s (%s)\n", metric_label(metric), metric_is_rate(metric) ? "" : " per element",
           source_name(example->source));
    // More than fit across the page are set in two tables.
    const size_t first = count > 7 ? count / 2 : count;
    print_columns(sweep, metric, variants, first);
    if (first < count) {
        printf("\n");
        print_columns(sweep, metric, variants + first, count - first);
    }
}

static void print_best(const struct sweep *sweep, size_t variant, enum metric metric) {
    const struct result *best = NULL;
    size_t best_at = 0;
    for (size_t at = 0; at < sweep->count; at++) {
        const struct result *const row = figure_at(sweep, at, variant, metric);
        if (row && (!best || row->figure.value < best->figure.value)) {
            best = row;
            best_at = at;
        }
    }
    if (!best)
        return;
    struct text ties = {0};
    for (size_t at = 0; at < sweep->count; at++) {
        const struct result *const row = figure_at(sweep, at, variant, metric);
        if (row && at != best_at && row->figure.low <= best->figure.high)
            text_printf(&ties, "%s %zu", ties.length ? "," : "; its interval overlaps that of",
                        swept_value(&sweep->items[at]));
    }
    print_paragraph(stdout, "", "The best %s for %s is %zu, at %s %s an element%s.", swept_name(),
                    lab.variants[variant].name, swept_value(&sweep->items[best_at]),
                    format_number(best->figure.value, 3).text, metric_label(metric),
                    text_take(&ties));
}

static void print_findings(const struct sweep *sweep, FILE *file) {
    for (size_t i = 0; i < sweep->findings.count; i++)
        fprintf(file, "found: %s\n", sweep->findings.items[i].words);
}

static void print_page(const struct sweep *sweep, const struct counting_plan *plan,
                       const struct options *options) {
    const struct results *const first = &sweep->items[0].results;
    const enum metric time =
        results_find(first, first->items[0].variant, METRIC_CYCLES) ? METRIC_CYCLES : METRIC_NS;
    const char *const size = format_string(" (n = %zu)", sweep->items[0].job.n);
    print_title(format_string(", by %s%s", swept_name(), lab.parameter.name ? size : ""), options);
    print_metric(sweep, time);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_is_rate(metric))
            print_metric(sweep, metric);
    for (enum metric metric = METRIC_INSTRUCTIONS; metric <= METRIC_CONTEXT_SWITCHES; metric++)
        if (shows_count(plan, metric))
            print_metric(sweep, metric);
    printf("\n");
    for (size_t i = 0; i < variant_count(); i++)
        if (lab.variants[i].takes_parameter && lab.finds == LAB_FINDS_BEST)
            print_best(sweep, i, time);
    print_findings(sweep, stdout);
    print_paragraph(stdout, "",
                    "An element is %s. A dash is a figure that was not taken, as when it "
                    "would last too long.",
                    lab.element);
    print_sources(sweep->items, sweep->count, plan);
}

// A variant that takes the parameter is named as in `tiled:tile=16`.
static void write_csv(const struct sweep *sweep) {
    struct results all = {0};
    for (size_t at = 0; at < sweep->count; at++) {
        const struct results *const rows = &sweep->items[at].results;
        for (size_t i = 0; i < variant_count(); i++) {
            const char *const name = lab.variants[i].name;
            const char *const full =
                lab.variants[i].takes_parameter
                    ? format_string("%s:%s=%zu", name, swept_name(), swept_value(&sweep->items[at]))
                    : name;
            for (size_t row = 0; row < rows->count; row++)
                if (same(rows->items[row].variant, name))
                    results_add(&all, full, rows->items[row]);
        }
    }
    results_write_csv(&all, lab_number, stdout);
}

static void warn(const struct sweep *sweep) {
    fflush(stdout);
    struct text values = {0};
    const struct experiment *example = NULL;
    for (size_t at = 0; at < sweep->count; at++) {
        if (disturbances_of(&sweep->items[at].measurement)) {
            text_printf(&values, "%s%zu", example ? ", " : "", swept_value(&sweep->items[at]));
            example = &sweep->items[at];
        }
    }
    if (example) {
        print_paragraph(stderr, "disturbed: ", "at %s = %s. At the last of these:", swept_name(),
                        values.chars);
        warn_of_disturbances(&example->measurement);
    }
    if (sweep->end == SWEEP_OUT_OF_ROOM)
        print_paragraph(stderr, "note: ",
                        "the sweep stopped before %s = %zu, to stay within 30 s and "
                        "this machine's memory. A size on the command line lifts the time limit.",
                        swept_name(), sweep->stopped_before);
    if (sweep->end == SWEEP_REACHED_N)
        print_paragraph(
            stderr, "note: ",
            "the sweep stopped before %s = %zu, as it has reached n. Give a larger size to go on.",
            swept_name(), sweep->stopped_before);
}

void show_sweep(const struct sweep *sweep, const struct counting_plan *plan,
                const struct options *options) {
    if (options->csv) {
        write_csv(sweep);
        print_findings(sweep, stderr);
    } else if (sweep->count > 0) {
        print_page(sweep, plan, options);
    }
    warn(sweep);
    for (size_t at = 0; at < sweep->count; at++)
        if (warn_of_differences(&sweep->items[at].job, sweep->items[at].returned))
            break;
}
