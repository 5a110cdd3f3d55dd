#include "cli/scale/view.h"

#include "base/machine.h"
#include "base/number.h"
#include "base/process.h"
#include "base/table.h"
#include "cli/chart/chart.h"

static double miss_percent(const struct scale_row *row) {
    return 100 * row->best.misses / row->best.references;
}

static char *heading(const struct study *study) {
    struct text text = {0};
    text_printf(&text, "n = %zu by %zu", study->n, study->dimensions);
    if (study->parameter)
        text_printf(&text, ", %s = %zu%s", study->parameter_name, study->parameter,
                    study->swept ? ", the best of a sweep" : "");
    text_printf(&text, "; launcher: %s", launcher_name(study->launcher.kind));
    return text_take(&text);
}

static char *count_source(const struct study *study) {
    if (study->source == SOURCE_COUNTER)
        return copy_string("References and misses are the hardware's cache-references and "
                           "cache-misses, for the kernel alone.");
    if (study->source != SOURCE_SIMULATED)
        return copy_string("");
    struct text text = {0};
    text_printf(&text, "References (loads and stores) and L1d misses are simulated by valgrind in "
                       "each rank, with no "
                       "prefetcher and no cache shared between ranks");
    if (study->counted_n != study->n)
        text_printf(&text, ", at n = %zu to be quick", study->counted_n);
    text_printf(&text, ".");
    return text_take(&text);
}

static void add_figure(struct table *table, double value, int significant, const char *unit) {
    table_cell(table, "%s%s", isfinite(value) ? format_number(value, significant).text : "-",
               isfinite(value) ? unit : "");
}

static void print_table(const struct study *study, FILE *file) {
    static const char *const headings[] = {"variant",    "ranks",      "seconds", "speedup",
                                           "efficiency", "references", "misses",  "miss %"};
    const bool counts = study->source != SOURCE_COUNT;
    struct table table = {.align = counts ? "lrrrrrrr" : "lrrrr", .header_rows = 1};
    for (size_t i = 0; table.align[i]; i++)
        table_cell(&table, "%s", headings[i]);
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        table_cell(&table, "%s", row->variant);
        table_cell(&table, "%zu%s", row->ranks, row->best.crowded ? "*" : " ");
        if (row->best.failure)
            table_cell(&table, "failed");
        else
            add_figure(&table, row->best.seconds, 3, "");
        add_figure(&table, row->speedup, 3, "x");
        add_figure(&table, 100 * row->efficiency, 2, "%");
        if (counts) {
            add_figure(&table, row->best.references, 1, "");
            add_figure(&table, row->best.misses, 1, "");
            add_figure(&table, miss_percent(row), 3, "");
        }
    }
    table_print(&table, file);
}

void print_study(const struct study *study, FILE *file) {
    char *const setting = heading(study), *const source = count_source(study);
    fprintf(file, "Lab %s: %s\n", study->lab.number, study->described.lab.title);
    print_wrapped(file, "", setting);
    fputc('\n', file);
    print_table(study, file);
    fputc('\n', file);
    bool crowded = false;
    double checksum = NAN;
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        crowded |= row->best.crowded;
        checksum = isnan(checksum) ? row->best.checksum : checksum;
    }
    print_paragraph(
        file, "",
        "Speedup is over the same variant with %zu rank%s, and efficiency is speedup over the "
        "growth in ranks.%s",
        study->ranks.items[0], study->ranks.items[0] == 1 ? "" : "s",
        *source ? " Counts are means over the ranks." : "");
    if (crowded)
        print_wrapped(file, "* ",
                      "Ranks shared cores, so the time runs from the first rank's start.");
    if (!isnan(checksum))
        print_paragraph(file, "", "The ranks' checksums add up to %s in each row that has a time.",
                        format_number(checksum, 10).text);
    print_paragraph(
        file, "Source: ",
        "seconds from the clock: the slowest rank's, in the quickest of up to five launches. %s",
        source);
    free(setting);
    free(source);
}

void write_study_csv(const struct study *study, FILE *file) {
    fprintf(
        file,
        "lab,variant,size,%s,ranks,cores,seconds,speedup,efficiency,references,misses,miss_percent,"
        "counted_size,source,checksum,status\n",
        study->parameter_name);
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        const bool counted = !isnan(row->best.misses);
        fprintf(
            file, "%s,%s,%zu,%s,%zu,%s,", study->lab.number, row->variant, study->n,
            format_number(study_is_tuned(study, row->variant) ? (double)study->parameter : NAN, 1)
                .text,
            row->ranks, format_number(row->best.cores ? (double)row->best.cores : NAN, 1).text);
        fprintf(file, "%s,%s,%s,", format_number(row->best.seconds, 5).text,
                format_number(row->speedup, 4).text, format_number(row->efficiency, 4).text);
        fprintf(file, "%s,%s,%s,%s,%s,", format_number(row->best.references, 1).text,
                format_number(row->best.misses, 1).text, format_number(miss_percent(row), 4).text,
                format_number(counted ? (double)study->counted_n : NAN, 1).text,
                counted ? source_name(study->source) : "");
        fprintf(file, "%s,%s\n", format_number(row->best.checksum, 12).text,
                row->best.failure ? "failed" : "ok");
    }
}

void print_study_warnings(const struct study *study, FILE *file) {
    if (emulator_name())
        print_paragraph(file, "emulated: ", "this ran under %s, so its times are meaningless.",
                        emulator_name());
    const struct scale_row *fewest = NULL;
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++)
        if (row->best.crowded && (!fewest || row->ranks < fewest->ranks))
            fewest = row;
    if (fewest)
        print_paragraph(
            file, "warning: ",
            "%s: %zu ranks had %zu core%s between them, so their speedup shows the lack of "
            "cores and not the code. Ask for fewer ranks, or use more cores.",
            fewest->ranks > fewest->best.cores ? "ranks outnumber cores"
                                               : "the launcher put two ranks on one core",
            fewest->ranks, fewest->best.cores, fewest->best.cores == 1 ? "" : "s");
    if (study->source == SOURCE_COUNT && study->counting != STUDY_NO_COUNTS)
        print_paragraph(
            file, "note: ",
            "counts are missing, as the hardware does not give them and valgrind is not "
            "installed. %s",
            valgrind_remedy());
}

char *draw_study(const struct study *study, FILE *terminal) {
    char *const title = format_string("Lab %s: %s", study->lab.number, study->described.lab.title);
    char *const setting = heading(study), *const source = count_source(study);
    char *const caption =
        format_string("%s. Bars run from the quickest launch to the slowest. %s", setting, source);
    char *const misses = format_string(
        "miss %% (%s)", study->source == SOURCE_COUNT ? "" : source_name(study->source));
    struct chart chart = {.title = title, .x_label = "ranks (processes)", .caption = caption};
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        const double x = (double)row->ranks, seconds = row->best.seconds;
        chart_add(&chart, "seconds (clock)", row->variant, x,
                  (struct interval){seconds, seconds, row->slowest});
        chart_add(&chart, "speedup (times)", row->variant, x, exactly(row->speedup));
        chart_add(&chart, misses, row->variant, x, exactly(miss_percent(row)));
    }
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++)
        if (row->best.crowded && chart.marks.count == 0 && row->best.cores >= study->ranks.items[0])
            chart_mark(&chart, (double)row->best.cores, "all cores in use");
    char *const svg = chart.count ? chart_svg(&chart) : NULL;
    if (svg && terminal)
        chart_print(&chart, terminal);
    chart_free(&chart);
    free(misses);
    free(caption);
    free(source);
    free(setting);
    free(title);
    return svg;
}
