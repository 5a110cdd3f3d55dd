// The table of one experiment, with a row for each variant, and the lines round it.
#include "harness/report/run_table.h"

#include "base/number.h"
#include "base/table.h"
#include "harness/data/workload.h"
#include "harness/report/faults.h"
#include "harness/report/record.h"
#include "harness/report/sources.h"
#include "harness/report/warnings.h"
#include "harness/request/identity.h"

// The table must fit 80 columns. It is made narrower by these steps, until it does.
enum squeeze {
    ROOMY,
    NO_NS_INTERVAL,
    SHORT_HEADINGS,
    NO_SPEEDUP_INTERVAL,
    NO_SPEEDUP,
    NO_NS,
    NEVER
};

struct column {
    enum metric metric; // METRIC_COUNT for the speedup.
    bool is_interval;
    enum squeeze goes_at;
};

struct layout {
    struct column columns[2 * METRIC_COUNT];
    size_t count;
    bool has_counts; // Then a second line of headings gives each figure's source.
    bool short_headings;
    char align[2 * METRIC_COUNT + 2];
};

static const struct result *first_with(const struct results *results, enum metric metric) {
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].metric == metric)
            return &results->items[i];
    return NULL;
}

static struct layout lay_out(const struct results *results, const struct counting_plan *plan,
                             enum squeeze squeeze) {
    static const struct column times[] = {
        {METRIC_CYCLES, false, NEVER},     {METRIC_CYCLES, true, NEVER},
        {METRIC_NS, false, NO_NS},         {METRIC_NS, true, NO_NS_INTERVAL},
        {METRIC_COUNT, false, NO_SPEEDUP}, {METRIC_COUNT, true, NO_SPEEDUP_INTERVAL}};
    struct layout layout = {.align = "l"};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        if (squeeze < times[i].goes_at)
            layout.columns[layout.count++] = times[i];
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_is_rate(metric) && first_with(results, metric))
            layout.columns[layout.count++] = (struct column){metric, false, NEVER};
    for (enum metric metric = METRIC_INSTRUCTIONS; metric <= METRIC_CONTEXT_SWITCHES; metric++) {
        if (shows_count(plan, metric) && first_with(results, metric)) {
            layout.columns[layout.count++] = (struct column){metric, false, NEVER};
            layout.has_counts = true;
        }
    }
    for (size_t i = 0; i < layout.count; i++)
        layout.align[i + 1] = layout.columns[i].is_interval ? 'l' : 'r';
    layout.short_headings = layout.has_counts || squeeze >= SHORT_HEADINGS;
    return layout;
}

static void add_headings(struct table *table, const struct results *results,
                         const struct layout *layout) {
    const struct column *const end = layout->columns + layout->count;
    table_cell(table, "%s", layout->short_headings ? "per element" : "variant");
    for (const struct column *column = layout->columns; column < end; column++) {
        if (column->is_interval || column->metric == METRIC_COUNT)
            table_cell(table, "%s", column->is_interval ? "interval" : "speedup");
        else
            table_cell(table, "%s%s", metric_label(column->metric),
                       layout->short_headings || metric_is_rate(column->metric) ? "" : "/element");
    }
    if (!layout->has_counts)
        return;
    table_cell(table, "%s", "");
    for (const struct column *column = layout->columns; column < end; column++) {
        const struct result *const row = first_with(results, column->metric);
        table_cell(table, "%s",
                   metric_is_rate(column->metric)                 ? "(a rate)"
                   : row && column->metric >= METRIC_INSTRUCTIONS ? source_name(row->source)
                                                                  : "");
    }
}

// The speedup is over the first variant that has results.
static struct interval figure_in(const struct experiment *experiment, size_t variant,
                                 enum metric metric) {
    const size_t baseline = variant_named(experiment->results.items[0].variant);
    if (metric == METRIC_COUNT && experiment->job.chosen[variant])
        return variant == baseline ? exactly(1)
                                   : experiment->outcome.measurement.speedups[baseline][variant];
    const struct result *const row =
        results_find(&experiment->results, lab.variants[variant].name, metric);
    return row ? row->figure : exactly(NAN);
}

static char *format_cell(struct interval figure, struct column column) {
    if (column.is_interval)
        return !isfinite(figure.low + figure.high)
                   ? copy_string("")
                   : format_string("%s-%s", format_number(figure.low, 3).text,
                                   format_number(figure.high, 3).text);
    if (!isfinite(figure.value))
        return copy_string("-");
    return format_string("%s%s", format_number(figure.value, 3).text,
                         column.metric == METRIC_COUNT ? "x" : "");
}

static void add_rows(struct table *table, const struct experiment *experiment,
                     const struct layout *layout) {
    for (size_t i = 0; i < variant_count(); i++) {
        const enum fault_kind fault = experiment->outcome.faults[i].kind;
        if (fault == FAULT_NONE && !experiment->job.chosen[i])
            continue;
        table_cell(table, "%s", lab.variants[i].name);
        for (size_t at = 0; at < layout->count; at++) {
            const struct column column = layout->columns[at];
            strings_keep(&table->cells,
                         at == 0 && fault != FAULT_NONE
                             ? copy_string(fault_name(fault))
                             : format_cell(figure_in(experiment, i, column.metric), column));
        }
    }
}

static void print_speedup_intervals(const struct experiment *experiment) {
    struct text list = {0};
    for (size_t i = 0; i < variant_count(); i++) {
        const struct interval times = figure_in(experiment, i, METRIC_COUNT);
        if (isfinite(times.low + times.high))
            text_printf(&list, "%s %s %s-%s", list.length ? "," : "", lab.variants[i].name,
                        format_number(times.low, 3).text, format_number(times.high, 3).text);
    }
    if (list.length > 0)
        print_paragraph(stdout, "", "The speedups' intervals are%s.", list.chars);
    free(list.chars);
}

static void print_table(const struct experiment *experiment, const struct counting_plan *plan) {
    for (enum squeeze squeeze = ROOMY;; squeeze++) {
        const struct layout layout = lay_out(&experiment->results, plan, squeeze);
        struct table table = {.align = layout.align, .header_rows = layout.has_counts ? 2 : 1};
        add_headings(&table, &experiment->results, &layout);
        add_rows(&table, experiment, &layout);
        if (table_width(&table) <= PAGE_WIDTH || squeeze == NO_NS) {
            table_print(&table, stdout);
            printf("\n");
            if (squeeze >= NO_SPEEDUP_INTERVAL)
                print_speedup_intervals(experiment);
            return;
        }
        strings_free(&table.cells);
    }
}

static void print_price(const struct results *results) {
    const struct lab_price *const price = &lab.price;
    if (!price->event)
        return;
    const struct result *const dear = results_find(results, price->dear, METRIC_CYCLES);
    const struct result *const cheap = results_find(results, price->cheap, METRIC_CYCLES);
    if (!dear || !cheap || dear->figure.low <= cheap->figure.high)
        return;
    const double gap = dear->figure.value - cheap->figure.value;
    print_paragraph(stdout, "",
                    "At %g an element in %s and none in %s, %s costs %s cycles (%s-%s).",
                    price->events, price->dear, price->cheap, price->event,
                    format_number(gap / price->events, 3).text,
                    format_number((dear->figure.low - cheap->figure.high) / price->events, 3).text,
                    format_number((dear->figure.high - cheap->figure.low) / price->events, 3).text);
}

void print_title(void) {
    if (lab.own_code)
        printf("%s", lab.title);
    else
        printf("Lab %s: %s", lab_number, lab.title);
}

static void print_page(const struct experiment *experiment, const struct counting_plan *plan) {
    const struct job *const job = &experiment->job;
    print_title();
    printf(" (n = %zu", job->n);
    if (workload_bytes(job->n) > 0)
        printf(", %s", format_bytes(workload_bytes(job->n)).text);
    if (lab.parameter.name)
        printf(", %s = %zu", lab.parameter.name, job->parameter);
    printf(")\n");
    if (subtitle)
        print_wrapped(stdout, "", subtitle);
    printf("\n");
    print_table(experiment, plan);
    print_paragraph(stdout, "", "An element is %s. %s", lab.element,
                    lab.reading ? lab.reading : "");
    print_price(&experiment->results);
    print_sources(experiment, 1, plan);
}

static void record_speedups(const struct experiment *experiment) {
    for (size_t a = 0; a < variant_count(); a++) {
        for (size_t b = 0; b < variant_count(); b++) {
            struct speedup pair = {.times = experiment->outcome.measurement.speedups[a][b]};
            snprintf(pair.baseline, sizeof pair.baseline, "%s", lab.variants[a].name);
            snprintf(pair.variant, sizeof pair.variant, "%s", lab.variants[b].name);
            if (a != b && experiment->job.chosen[a] && experiment->job.chosen[b])
                APPEND(struct speedup, &this_run.speedups, pair);
        }
    }
}

void show_experiment(const struct experiment *experiment, const struct counting_plan *plan,
                     bool csv) {
    const struct outcome *const outcome = &experiment->outcome;
    if (csv)
        results_write_csv(&experiment->results, lab_number, stdout);
    if (experiment->results.count == 0)
        return;
    if (!csv)
        print_page(experiment, plan);
    report_disturbances(&outcome->measurement, workload_elements(experiment->job.n));
    report_differences(experiment->job.chosen, outcome->first_results, experiment->job.n);
    experiment_record(experiment);
    record_speedups(experiment);
    this_run.empty_call_ns = outcome->measurement.empty_call_ns;
}
