#include "cli/chart/sweep_chart.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/number.h"
#include "cli/chart/roofline.h"

// A row's place on the x axis. NAN for a variant that ignores the swept parameter.
static double x_of(const struct run_report *sweep, const struct result *row) {
    if (!*sweep->lab.parameter)
        return row->size;
    const struct described_variant *const variant = run_report_variant(sweep, row->variant);
    return variant && variant->takes_parameter ? (double)row->parameter : NAN;
}

struct span {
    double least, most;
};

static struct span x_span(const struct run_report *sweep) {
    struct span span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < sweep->results.count; i++) {
        const double x = x_of(sweep, &sweep->results.items[i]);
        span = (struct span){fmin(span.least, x), fmax(span.most, x)};
    }
    return span;
}

// A variant that ignores the parameter was measured once, and is a level line.
static void add_panel(struct chart *chart, const struct run_report *sweep, enum metric metric) {
    const struct span span = x_span(sweep);
    for (size_t i = 0; i < sweep->results.count; i++) {
        const struct result *const row = &sweep->results.items[i];
        if (row->metric != metric)
            continue;
        char *const label =
            format_string("%s%s (%s)", metric_label(metric),
                          metric_is_rate(metric) ? "" : "/element", source_name(row->source));
        const double x = x_of(sweep, row);
        chart_add(chart, label, row->variant, isnan(x) ? span.least : x, row->figure);
        if (isnan(x))
            chart_add(chart, label, row->variant, span.most, row->figure);
        free(label);
    }
}

static void add_panels(struct chart *chart, const struct run_report *sweep) {
    add_panel(chart, sweep, sweep->lab.plot == PLOT_CLIMB ? METRIC_GFLOPS : METRIC_CYCLES);
    if (chart->count == 0)
        add_panel(chart, sweep, METRIC_NS);
    // Context switches come by chance, and do not follow the size.
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (sweep->lab.counts & 1U << metric && metric != METRIC_CONTEXT_SWITCHES)
            add_panel(chart, sweep, metric);
    for (size_t i = 0; i < sweep->lab.marks.count; i++) {
        const struct cache_mark mark = sweep->lab.marks.items[i];
        char *const label = format_string("L%zu %s", mark.level, format_bytes(mark.bytes).text);
        if ((double)mark.swept <= x_span(sweep).most)
            chart_mark(chart, (double)mark.swept, label);
        free(label);
    }
}

static void finish_caption(struct text *caption, const struct chart *chart,
                           const struct run_report *sweep) {
    const bool by_size = !*sweep->lab.parameter;
    text_printf(caption, " Bars are intervals.");
    for (size_t i = 0; i < sweep->findings.count; i++)
        text_printf(caption, " Found: %s", sweep->findings.items[i].words);
    if (chart->marks.count > 0)
        text_printf(caption, " Vertical lines are where the data in use fills each cache.");
    double timed = NAN, simulated = NAN;
    for (size_t i = 0; i < sweep->results.count; i++) {
        const struct result *const row = &sweep->results.items[i];
        double *const largest = row->source == SOURCE_SIMULATED ? &simulated : &timed;
        *largest = fmax(*largest, row->size);
    }
    if (!by_size)
        text_printf(caption, " Timed at n = %.0f.", timed);
    if (simulated < timed)
        text_printf(caption, by_size ? " Simulated up to n = %.0f." : " Simulated at n = %.0f.",
                    simulated);
    char *const cpu = machine_cpu_name();
    if (*cpu)
        text_printf(caption, " Machine: %s%s.", cpu, machine_is_virtual() ? ", virtual" : "");
    if (sweep->emulated)
        text_printf(caption, " Run under an emulator, so the times are meaningless.");
    if (sweep->disturbances)
        text_printf(caption, " Some points were disturbed.");
    free(cpu);
}

static bool write_svg(const struct chart *chart, const char *path) {
    char *const svg = chart_svg(chart);
    const char *why;
    const bool written = replace_file(path, svg, strlen(svg), &why);
    if (!written)
        complain("cannot write %s: %s; name another file with -o", path, why);
    free(svg);
    return written;
}

bool draw_sweep(const struct run_report *sweep, const struct lab_folder *lab, const char *svg_path,
                FILE *terminal) {
    const char *const swept = *sweep->lab.parameter ? sweep->lab.parameter : "n";
    char *const title = lab ? format_string("Lab %s: %s", lab->number, sweep->lab.title)
                            : copy_string(sweep->lab.title);
    char *const x_label = format_string("%s (%s)", swept, sweep->lab.unit);
    struct chart chart = {.title = title, .x_label = x_label};
    struct text caption = {0};
    if (lab && sweep->lab.plot == PLOT_ROOFLINE) {
        roofline_fill(&chart, &caption, lab, &sweep->results);
    } else {
        add_panels(&chart, sweep);
        text_printf(&caption, "An element is %s.", sweep->lab.element);
    }
    finish_caption(&caption, &chart, sweep);
    chart.caption = caption.chars;

    if (chart.count == 0)
        complain("no variant that was measured depends on %s; choose one that does", swept);
    else if (terminal)
        chart_print(&chart, terminal);
    const bool written = chart.count > 0 && write_svg(&chart, svg_path);
    if (written && terminal)
        fprintf(terminal, "\nwrote %s\n", svg_path);
    chart_free(&chart);
    free(caption.chars);
    free(x_label);
    free(title);
    return written;
}
