#include "cli/counters/view.h"

#include "base/csv.h"
#include "base/number.h"
#include "base/results.h"
#include "base/table.h"

enum figure { FIGURE_SUM, FIGURE_MEAN, FIGURE_MIN, FIGURE_MAX, FIGURE_COUNT };
enum { NAME_WIDTH = 24, TABLE_COLUMNS = FIGURE_COUNT + 3 };

static const char *const figure_names[FIGURE_COUNT] = {"sum", "mean", "min", "max"};

static long double figure_of(const struct tally *tally, enum figure figure) {
    if (tally->ranks == 0)
        return NAN;
    const long double figures[] = {tally->sum, tally->sum / tally->ranks, tally->min, tally->max};
    return figures[figure];
}

static struct digits in_full(long double value, int decimals) {
    struct digits digits = {""};
    if (isfinite(value))
        snprintf(digits.text, sizeof digits.text, "%.*Lf", decimals, value);
    return digits;
}

static struct digits in_short(long double value) {
    int power = 0;
    for (; value >= 999.95; power += 3)
        value /= 1000;
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%.20se%d", format_number((double)value, 4).text,
             power);
    return digits;
}

struct miss_ratio {
    double percent; // NAN without both counts.
    size_t ranks;
    bool same_ranks;
    enum count_status status;
};

// Of the means, so that a rank weighs as much as its references do.
static struct miss_ratio miss_ratio(const struct perf_log *log) {
    const struct tally *const misses = tally_named(&log->tallies, "cache-misses");
    const struct tally *const references = tally_named(&log->tallies, "cache-references");
    if (!misses || !references || misses->ranks == 0 || references->sum == 0)
        return (struct miss_ratio){.percent = NAN};
    return (struct miss_ratio){
        (double)(100 * figure_of(misses, FIGURE_MEAN) / figure_of(references, FIGURE_MEAN)),
        misses->ranks < references->ranks ? misses->ranks : references->ranks,
        misses->ranks == references->ranks,
        misses->status > references->status ? misses->status : references->status};
}

static char *label_of(const struct tally *tally) {
    return format_string(*tally->unit ? "%s (%s)" : "%s", tally->event.name, tally->unit);
}

// The figures from `first_short` on are rounded. A long name gives way to a number.
static struct table lay_out(const struct perf_log *log, enum figure first_short) {
    struct table table = {.align = "lrrrrrl", .header_rows = 1};
    table_cell(&table, "event");
    table_cell(&table, "ranks");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        table_cell(&table, "%s", figure_names[figure]);
    table_cell(&table, "status");
    for (size_t i = 0; i < log->tallies.count; i++) {
        const struct tally *const tally = &log->tallies.items[i];
        char *const label = label_of(tally);
        if (strlen(label) > (first_short == FIGURE_SUM ? NAME_WIDTH - 4 : NAME_WIDTH))
            table_cell(&table, "[%zu]", i + 1);
        else
            table_cell(&table, "%s", label);
        free(label);
        table_cell(&table, "%zu", tally->ranks);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            const long double value = figure_of(tally, figure);
            const struct digits full = in_full(value, tally->fractional ? 2 : 0);
            const bool rounded = figure >= first_short && strlen(full.text) > 7;
            table_cell(&table, "%s", rounded ? in_short(value).text : full.text);
        }
        table_cell(&table, "%s", count_status_name(tally->status));
    }
    return table;
}

static void print_table(const struct perf_log *log, FILE *file) {
    enum figure first_short = FIGURE_COUNT;
    struct table table = lay_out(log, first_short);
    while (table_width(&table) > PAGE_WIDTH && first_short > FIGURE_SUM) {
        strings_free(&table.cells);
        first_short = first_short == FIGURE_COUNT ? FIGURE_MIN : first_short - 1;
        table = lay_out(log, first_short);
    }
    struct text names = {0};
    for (size_t i = 0; i < log->tallies.count; i++)
        if (*table.cells.items[(i + 1) * TABLE_COLUMNS] == '[') {
            char *const label = label_of(&log->tallies.items[i]);
            text_printf(&names, "[%zu] %s\n", i + 1, label);
            free(label);
        }
    table_print(&table, file);
    char *const key = text_take(&names);
    fputs(key, file);
    free(key);
}

static bool any_has(const struct perf_log *log, enum count_status status) {
    for (size_t i = 0; i < log->tallies.count; i++)
        if (log->tallies.items[i].status == status)
            return true;
    return false;
}

void print_counts(const struct perf_log *log, const char *name, FILE *file) {
    char *const shown = copy_string(name);
    for (char *c = shown; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    print_paragraph(file, "", "%s: %zu report%s", shown, log->reports,
                    log->reports == 1 ? "" : "s");
    free(shown);
    print_table(log, file);
    fputc('\n', file);
    const struct miss_ratio ratio = miss_ratio(log);
    if (!isnan(ratio.percent))
        print_paragraph(file, "",
                        "Miss percentage: %.3f%% (mean cache-misses over mean cache-references%s).",
                        ratio.percent, ratio.same_ranks ? "" : ", which are not of the same ranks");
    if (any_has(log, COUNT_SCALED))
        print_wrapped(file, "scaled: ", "perf estimated it from part of the run.");
    if (any_has(log, COUNT_NOT_COUNTED))
        print_wrapped(file, "not-counted: ", "no counter was free for it; ask for fewer events.");
    if (any_has(log, COUNT_NOT_SUPPORTED))
        print_wrapped(file, "not-supported: ",
                      "that machine has no counter for it; a lab's --simulate needs none.");
    print_wrapped(file, "Source: ", "perf stat, which counts each whole process, set-up included.");
}

void write_counts_header(FILE *file) {
    fputs("file,event,ranks,sum,mean,min,max,status\n", file);
}

void write_counts_csv(const struct perf_log *log, const char *name, FILE *file) {
    for (size_t i = 0; i < log->tallies.count; i++) {
        const struct tally *const tally = &log->tallies.items[i];
        write_cell(name, ',', file);
        fputc(',', file);
        write_cell(tally->event.name, ',', file);
        fprintf(file, ",%zu", tally->ranks);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            const long double value = figure_of(tally, figure);
            fprintf(file, ",%s",
                    in_full(value, tally->fractional || value != floorl(value) ? 2 : 0).text);
        }
        fprintf(file, ",%s\n", count_status_name(tally->status));
    }
    const struct miss_ratio ratio = miss_ratio(log);
    if (log->error || !isnan(ratio.percent))
        write_cell(name, ',', file);
    if (log->error)
        fputs(",,0,,,,,error\n", file);
    else if (!isnan(ratio.percent))
        fprintf(file, ",miss-percent,%zu,,%.3f,,,%s\n", ratio.ranks, ratio.percent,
                count_status_name(ratio.status));
}
