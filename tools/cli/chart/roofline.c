#include "cli/chart/roofline.h"

#include "base/process.h"

#include <unistd.h>

static const char panel[] = "GFLOPS (clock)";
static const double leftmost = 0.0625;

// The figure in `metric` of the same variant at the same value of the parameter; else NAN.
static double rate_beside(const struct results *sweep, const struct result *row,
                          enum metric metric) {
    for (const struct result *other = sweep->items; other < sweep->items + sweep->count; other++)
        if (other->metric == metric && other->parameter == row->parameter &&
            same(other->variant, row->variant))
            return other->figure.value;
    return NAN;
}

// NAN for a variant with one rate, which is a roof. One with both is somewhere under the roofs.
static double intensity(const struct results *sweep, const struct result *row) {
    return rate_beside(sweep, row, METRIC_GFLOPS) / rate_beside(sweep, row, METRIC_GB_PER_S);
}

static void add_roofs(struct chart *chart, const struct results *sweep) {
    const struct result *const end = sweep->items + sweep->count;
    double peak = NAN, widest = NAN, rightmost = 32;
    for (const struct result *row = sweep->items; row < end; row++) {
        rightmost = fmax(rightmost, intensity(sweep, row));
        if (isnan(intensity(sweep, row)) && row->metric == METRIC_GFLOPS)
            peak = fmax(peak, row->figure.value);
        if (isnan(intensity(sweep, row)) && row->metric == METRIC_GB_PER_S)
            widest = fmax(widest, row->figure.value);
    }
    for (const struct result *row = sweep->items; row < end; row++) {
        const double rate = row->figure.value, x = intensity(sweep, row);
        if (!isnan(x) && row->metric == METRIC_GFLOPS) {
            chart_add(chart, panel, row->variant, x, row->figure);
        } else if (isnan(x) && row->metric == METRIC_GFLOPS) {
            chart_add(chart, panel, row->variant, fmax(rate / widest, leftmost), exactly(rate));
            chart_add(chart, panel, row->variant, rightmost, exactly(rate));
        } else if (isnan(x) && row->metric == METRIC_GB_PER_S) {
            const double ridge = fmax(fmin(peak / rate, rightmost), leftmost);
            chart_add(chart, panel, row->variant, leftmost, exactly(leftmost * rate));
            chart_add(chart, panel, row->variant, ridge, exactly(ridge * rate));
        }
        if (isnan(x))
            chart_set_kind(chart, row->variant, SERIES_ROOF);
    }
}

// A half-written exercise in another lab must not cost the plot.
static bool builds(const struct lab_folder *lab) {
    char *const script = lab_path(lab, "build.sh");
    struct finished run =
        run_program((const char *[]){"env", "LAB_IF_CHANGED=yes", "bash", script, NULL}, "");
    if (!run.succeeded)
        complain(
            "lab %s does not build, so none of its kernels is on the plot; `make lab%s` says why",
            lab->number, lab->number);
    finished_free(&run);
    free(script);
    return run.succeeded;
}

// Returns whether the run was disturbed.
static bool add_kernels(struct chart *chart, const struct lab_folder *lab) {
    struct run_report described = course_description(lab, TASK_EXERCISE);
    const struct described_variant *const first = described.lab.variants.items,
                                          *const end = first + described.lab.variants.count;
    struct strings arguments = split_words("--no-counts");
    for (const struct described_variant *variant = first; variant < end; variant++)
        if (variant->roofline_flops > 0)
            strings_keep(&arguments, format_string("--variant=%s", variant->name));
    const bool has_kernels = arguments.count > 1;
    strings_keep(&arguments, NULL);
    struct lab_run run =
        has_kernels ? course_run(lab, (const char *const *)arguments.items) : (struct lab_run){0};
    for (const struct described_variant *variant = first; variant < end; variant++) {
        const struct result *const ns = results_find(&run.report.results, variant->name, METRIC_NS);
        if (!ns)
            continue;
        char *const name = format_string("%s %s", lab->number, variant->name);
        chart_add(chart, panel, name, variant->roofline_flops / variant->roofline_bytes,
                  rate_of(variant->roofline_flops, ns->figure));
        chart_set_kind(chart, name, SERIES_POINT);
        free(name);
    }
    const bool disturbed = run.report.disturbances != 0;
    lab_run_free(&run);
    strings_free(&arguments);
    run_report_free(&described);
    return disturbed;
}

void roofline_fill(struct chart *chart, struct text *caption, const struct lab_folder *lab,
                   const struct results *sweep) {
    chart->x_label = "flops for each byte loaded or stored";
    add_roofs(chart, sweep);
    if (isatty(STDERR_FILENO))
        complain("building the earlier labs, and timing their kernels for the plot");
    bool disturbed = false;
    const struct labs labs = all_labs();
    for (const struct lab_folder *other = labs.items; other < labs.items + labs.count; other++)
        if (strcmp(other->number, lab->number) < 0 && builds(other))
            disturbed |= add_kernels(chart, other);
    free(labs.items);
    text_printf(caption,
                "This is the cache-aware roofline: it counts the bytes of every load and store, "
                "and has a slope for the bandwidth of each level of memory. Level lines are the "
                "peaks. A numbered point is that lab's kernel at its default size, with the flops "
                "and bytes of its source.%s",
                disturbed ? " Some of those runs were disturbed." : "");
}
