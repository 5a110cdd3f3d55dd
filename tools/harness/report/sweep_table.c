// The tables of a sweep: one for each metric, with a row for each size and a column for each
// variant.
#include "harness/report/sweep_table.h"

#include "base/number.h"
#include "base/table.h"
#include "harness/data/workload.h"
#include "harness/report/faults.h"
#include "harness/report/record.h"
#include "harness/report/run_table.h"
#include "harness/report/sources.h"
#include "harness/report/warnings.h"
#include "harness/request/hooks.h"
#include "harness/request/identity.h"

// A variant that ignores the parameter is measured at the first value only.
static const struct result *figure_at(const struct sweep *sweep, size_t at, size_t variant,
                                      enum metric metric) {
    const bool once = lab.parameter.name && !lab.variants[variant].takes_parameter;
    return results_find(&sweep->items[once ? 0 : at].results, lab.variants[variant].name, metric);
}

static void print_columns(const struct sweep *sweep, enum metric metric, const size_t *variants,
                          size_t count) {
    // With many variants, the bytes give up their room.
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
    char *const overlap = text_take(&ties);
    print_paragraph(stdout, "", "The best %s for %s is %zu, at %s %s an element%s.", swept_name(),
                    lab.variants[variant].name, swept_value(&sweep->items[best_at]),
                    format_number(best->figure.value, 3).text, metric_label(metric), overlap);
    free(overlap);
}

static void print_findings(FILE *file) {
    for (size_t i = 0; i < this_run.findings.count; i++)
        fprintf(file, "found: %s\n", this_run.findings.items[i].words);
}

static void print_page(const struct sweep *sweep, const struct counting_plan *plan) {
    const struct results *const first = &sweep->items[0].results;
    const enum metric time =
        results_find(first, first->items[0].variant, METRIC_CYCLES) ? METRIC_CYCLES : METRIC_NS;
    print_title();
    printf(", by %s", swept_name());
    if (lab.parameter.name)
        printf(" (n = %zu)", sweep->items[0].job.n);
    printf("\n");
    if (subtitle)
        print_wrapped(stdout, "", subtitle);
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
    print_findings(stdout);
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
            char *const full =
                lab.variants[i].takes_parameter
                    ? format_string("%s:%s=%zu", name, swept_name(), swept_value(&sweep->items[at]))
                    : copy_string(name);
            for (size_t row = 0; row < rows->count; row++)
                if (same(rows->items[row].variant, name))
                    results_add(&all, full, rows->items[row]);
            free(full);
        }
    }
    results_write_csv(&all, lab_number, stdout);
    results_free(&all);
}

static void let_hooks_read(const struct sweep *sweep) {
    struct lab_cost *const costs = NEW(struct lab_cost, sweep->count);
    size_t count = 0;
    for (size_t at = 0; at < sweep->count; at++) {
        const struct result *const row =
            results_find(&sweep->items[at].results, lab.variants[0].name, METRIC_CYCLES);
        if (row)
            costs[count++] =
                (struct lab_cost){(double)swept_value(&sweep->items[at]), row->figure.value};
    }
    if (count > 0)
        hooks_read_sweep(costs, count);
    free(costs);
}

static void warn(const struct sweep *sweep) {
    fflush(stdout);
    struct text values = {0};
    const struct experiment *example = NULL;
    for (size_t at = 0; at < sweep->count; at++) {
        if (is_disturbed(&sweep->items[at].outcome.measurement)) {
            text_printf(&values, "%s%zu", example ? ", " : "", swept_value(&sweep->items[at]));
            example = &sweep->items[at];
        }
    }
    if (example) {
        print_paragraph(stderr, "disturbed: ", "at %s = %s. At the last of these:", swept_name(),
                        values.chars);
        report_machine(&example->outcome.measurement);
    }
    free(values.chars);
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

void show_sweep(const struct sweep *sweep, const struct counting_plan *plan, bool csv) {
    let_hooks_read(sweep);
    if (csv) {
        write_csv(sweep);
        print_findings(stderr);
    } else if (sweep->count > 0) {
        print_page(sweep, plan);
    }
    warn(sweep);
    for (size_t at = 0; at < sweep->count; at++) {
        const struct experiment *const one = &sweep->items[at];
        report_differences(one->job.chosen, one->outcome.first_results, one->job.n);
        experiment_record(one);
    }
}
