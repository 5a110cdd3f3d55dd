// tools/lab counters: the counts in perf stat's logs, as tables or as CSV.
#include "cli/commands/commands.h"
#include "cli/counters/log.h"
#include "cli/note/writer.h"
#include "common/csv.h"
#include "common/number.h"
#include "common/table.h"

#include <math.h>
#include <unistd.h>

#define CSV_COLUMNS "file,event,ranks,sum,mean,min,max,status"

enum figure { FIGURE_SUM, FIGURE_MEAN, FIGURE_MIN, FIGURE_MAX, FIGURE_COUNT };
enum { NAME_WIDTH = 24, TABLE_COLUMNS = FIGURE_COUNT + 3 };

static const char *const figure_names[FIGURE_COUNT] = {"sum", "mean", "min", "max"};

static const char *const status_names[] = {
    [COUNT_OK] = "ok",
    [COUNT_SCALED] = "scaled",
    [COUNT_FAILED] = "failed",
    [COUNT_INCOMPLETE] = "incomplete",
    [COUNT_NOT_COUNTED] = "not-counted",
    [COUNT_NOT_SUPPORTED] = "not-supported",
};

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

// Such as 27.02e15.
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

// The ratio of the means, and not the mean of the ratios, so that a rank with more references
// counts for more.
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

static const char *label_of(const struct tally *tally) {
    return format_string(*tally->unit ? "%s (%s)" : "%s", tally->event.name, tally->unit);
}

// The figures from `first_short` on are rounded. A long name becomes a footnote, as in [2].
static struct table lay_out(const struct perf_log *log, enum figure first_short) {
    struct table table = {.align = "lrrrrrl", .header_rows = 1};
    table_cell(&table, "event");
    table_cell(&table, "ranks");
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        table_cell(&table, "%s", figure_names[figure]);
    table_cell(&table, "status");
    for (size_t i = 0; i < log->tallies.count; i++) {
        const struct tally *const tally = &log->tallies.items[i];
        const char *const label = label_of(tally);
        if (strlen(label) > (first_short == FIGURE_SUM ? NAME_WIDTH - 4 : NAME_WIDTH))
            table_cell(&table, "[%zu]", i + 1);
        else
            table_cell(&table, "%s", label);
        table_cell(&table, "%zu", tally->ranks);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            const long double value = figure_of(tally, figure);
            const struct digits full = in_full(value, tally->fractional ? 2 : 0);
            const bool rounded = figure >= first_short && strlen(full.text) > 7;
            table_cell(&table, "%s", rounded ? in_short(value).text : full.text);
        }
        table_cell(&table, "%s", status_names[tally->status]);
    }
    return table;
}

static void print_table(const struct perf_log *log, FILE *file) {
    enum figure first_short = FIGURE_COUNT;
    struct table table = lay_out(log, first_short);
    while (table_width(&table) > PAGE_WIDTH && first_short > FIGURE_SUM) {
        first_short = first_short == FIGURE_COUNT ? FIGURE_MIN : first_short - 1;
        table = lay_out(log, first_short);
    }
    struct text footnotes = {0};
    for (size_t i = 0; i < log->tallies.count; i++)
        if (*table.cells.items[(i + 1) * TABLE_COLUMNS] == '[')
            text_printf(&footnotes, "[%zu] %s\n", i + 1, label_of(&log->tallies.items[i]));
    table_print(&table, file);
    fputs(text_take(&footnotes), file);
}

static bool any_has(const struct perf_log *log, enum count_status status) {
    for (size_t i = 0; i < log->tallies.count; i++)
        if (log->tallies.items[i].status == status)
            return true;
    return false;
}

static void print_counts(const struct perf_log *log, const char *name, FILE *file) {
    char *const shown = copy_string(name);
    for (char *c = shown; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
    print_paragraph(file, "", "%s: %zu report%s", shown, log->reports,
                    log->reports == 1 ? "" : "s");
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

static void write_csv(const struct perf_log *log, const char *name, FILE *file) {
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
        fprintf(file, ",%s\n", status_names[tally->status]);
    }
    const struct miss_ratio ratio = miss_ratio(log);
    if (!isnan(ratio.percent)) {
        write_cell(name, ',', file);
        fprintf(file, ",miss-percent,%zu,,%.3f,,,%s\n", ratio.ranks, ratio.percent,
                status_names[ratio.status]);
    }
}

// A section for each file, so that reading a file again replaces only its own.
static void add_to_note(const struct perf_log *log, const char *name,
                        const struct lab_folder *lab) {
    struct transcript transcript;
    transcript_begin(&transcript);
    print_counts(log, base_name(name), transcript.file);
    for (size_t i = 0; i < log->warnings.count; i++)
        print_wrapped(transcript.file, "warning: ", log->warnings.items[i]);
    transcript_to_note(&transcript, lab, format_string("Counters from %s", name), NULL);
}

static bool read_log(const char *path, size_t ranks, struct perf_log *log, const char **error) {
    FILE *const file = same(path, "-") ? stdin : fopen(path, "rb");
    if (!file)
        return set_error(error, "cannot read it: %s; check the path", strerror(errno));
    const bool ok = perf_log_read(file, ranks, log, error);
    if (file != stdin)
        fclose(file);
    return ok;
}

struct counters_options {
    struct strings files;
    size_t ranks; // 0 when not given.
    struct lab_folder lab;
    bool csv, note;
};

static struct counters_options parse_options(char *const *arguments) {
    struct counters_options options = {0};
    const char *ranks = NULL, *lab = NULL;
    const struct flag flags[] = {
        {"--ranks", "N", "how many ranks the job had, so that a silent one is noticed",
         .value = &ranks},
        {"--csv", NULL, "print " CSV_COLUMNS, .given = &options.csv},
        {"--note", "NN", "also put the tables in your note for that lab, as evidence",
         .given = &options.note, .value = &lab},
        {0}};
    const struct syntax syntax = {
        .command = "tools/lab counters",
        .words = "[FILE...]",
        .most_words = SIZE_MAX,
        .about =
            "Reads what `perf stat` printed on any machine, and gives each event's sum, mean and "
            "range over the ranks. A file is one job. With `-` or no file it reads stdin.",
        .flags = flags,
        .example = "rowwise.err tiled.err --ranks 20"};
    options.files = parse_arguments(arguments, &syntax).words;
    if (lab && !course_find(lab, &options.lab))
        fail(STATUS_USAGE, "--note takes a lab, not '%s'; the labs are %s", lab, course_numbers());
    if (ranks && !parse_size(ranks, &options.ranks))
        fail(STATUS_USAGE, "--ranks takes a whole number above 0, not '%s'", ranks);
    if (options.files.count == 0 && isatty(STDIN_FILENO))
        fail(STATUS_USAGE, "name a file of perf stat's output, or pipe one in");
    if (options.files.count == 0)
        strings_add(&options.files, "-");
    return options;
}

// Returns whether the file had counts. A table has a blank line before it unless it is the `first`.
static bool show_file(const char *path, const struct counters_options *options, bool first) {
    const char *const name = same(path, "-") ? "stdin" : path, *error = NULL;
    struct perf_log log = {0};
    struct arena arena = {0}; // So that memory does not grow with the number of files.
    arena_enter(&arena);
    const bool ok = read_log(path, options->ranks, &log, &error);
    if (ok && options->csv) {
        write_csv(&log, name, stdout);
    } else if (ok) {
        fputs(first ? "" : "\n", stdout);
        print_counts(&log, name, stdout);
    } else if (options->csv) {
        write_cell(name, ',', stdout);
        puts(",,0,,,,,error");
    }
    arena_leave(&arena);
    for (size_t i = 0; i < log.warnings.count; i++)
        complain("warning: %s: %s", name, log.warnings.items[i]);
    if (!ok)
        complain("%s: %s", name, error);
    else if (options->note)
        add_to_note(&log, name, &options->lab);
    arena_release(&arena);
    return ok;
}

enum status run_counters(char *const *arguments) {
    const struct counters_options options = parse_options(arguments);
    if (options.note)
        note_require_predictions(&options.lab);
    if (options.csv)
        puts(CSV_COLUMNS);
    size_t shown = 0;
    for (size_t i = 0; i < options.files.count; i++)
        shown += show_file(options.files.items[i], &options, shown == 0);
    return shown == options.files.count ? STATUS_OK : STATUS_FAILED;
}
