// tools/lab scale: a scaling study, as a table or CSV, and as a chart.
#include "cli/chart/plot.h"
#include "cli/commands/commands.h"
#include "cli/note/writer.h"
#include "cli/scale/study.h"
#include "common/machine.h"
#include "common/number.h"
#include "common/table.h"

#include <math.h>

enum { MOST_RANKS = 4096 };

// As they were typed. A string is NULL for a flag that was not given.
struct scale_options {
    const char *ranks, *launcher, *parameter, *deadline, *plot;
    bool simulate, no_counts, csv, note;
};

static double miss_percent(const struct scale_row *row) {
    return 100 * row->best.misses / row->best.references;
}

static const char *title_of(const struct study *study) {
    return format_string("Lab %s: %s", study->lab.number, study->described.lab.title);
}

static const char *heading(const struct study *study) {
    struct text text = {0};
    text_printf(&text, "n = %zu by %zu", study->n, study->dimensions);
    if (study->parameter)
        text_printf(&text, ", %s = %zu%s", study->described.lab.parameter, study->parameter,
                    study->swept ? ", the best of a sweep" : "");
    text_printf(&text, "; launcher: %s", launcher_name(study->launcher.kind));
    return text_take(&text);
}

static const char *count_source(const struct study *study) {
    if (study->source == SOURCE_COUNTER)
        return "References and misses are the hardware's cache-references and cache-misses, for "
               "the "
               "kernel alone.";
    if (study->source != SOURCE_SIMULATED)
        return "";
    return format_string(
        "References (loads and stores) and L1d misses are simulated by valgrind in "
        "each rank, with no prefetcher and no cache shared between ranks%s.",
        study->counted_n == study->n ? ""
                                     : format_string(", at n = %zu to be quick", study->counted_n));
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
        table_cell(&table, "%zu%s", row->ranks, row->best.oversubscribed ? "*" : " ");
        if (row->failure)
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

static void print_study(const struct study *study, FILE *file) {
    const char *const source = count_source(study);
    fprintf(file, "%s\n", title_of(study));
    print_wrapped(file, "", heading(study));
    fputc('\n', file);
    print_table(study, file);
    fputc('\n', file);
    bool oversubscribed = false;
    double checksum = NAN;
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        oversubscribed |= row->best.oversubscribed;
        checksum = isnan(checksum) ? row->best.checksum : checksum;
    }
    print_paragraph(
        file, "",
        "Speedup is over the same variant with %zu rank%s, and efficiency is speedup over the "
        "growth in ranks.%s",
        study->ranks.items[0], study->ranks.items[0] == 1 ? "" : "s",
        *source ? " Counts are means over the ranks." : "");
    if (oversubscribed)
        print_wrapped(file, "* ",
                      "Ranks shared cores, so the time runs from the first rank's start.");
    if (!isnan(checksum))
        print_paragraph(file, "", "The ranks' checksums add up to %s in each row that has a time.",
                        format_number(checksum, 10).text);
    print_paragraph(
        file, "Source: ",
        "seconds from the clock: the slowest rank's, in the quickest of up to five launches. %s",
        source);
}

// A comma, and the number unless it is NAN.
static void write_number(double value, int significant) {
    printf(",%s", format_number(value, significant).text);
}

static void write_csv(const struct study *study) {
    printf("lab,variant,size,%s,ranks,cores,seconds,speedup,efficiency,references,misses,"
           "miss_percent,counted_size,source,checksum,status\n",
           study->described.lab.parameter);
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        const bool counted = !isnan(row->best.misses);
        printf("%s,%s,%zu", study->lab.number, row->variant, study->n);
        write_number(study_takes_parameter(study, row->variant) ? (double)study->parameter : NAN,
                     1);
        printf(",%zu", row->ranks);
        write_number(row->best.cores ? (double)row->best.cores : NAN, 1);
        write_number(row->best.seconds, 5);
        write_number(row->speedup, 4);
        write_number(row->efficiency, 4);
        write_number(row->best.references, 1);
        write_number(row->best.misses, 1);
        write_number(miss_percent(row), 4);
        write_number(counted ? (double)study->counted_n : NAN, 1);
        printf(",%s", counted ? source_name(study->source) : "");
        write_number(row->best.checksum, 12);
        printf(",%s\n", row->failure ? "failed" : "ok");
    }
}

// Where ranks shared cores, and why counts are missing.
static void print_warnings(const struct study *study, FILE *file) {
    if (emulator_name())
        print_paragraph(file, "emulated: ", "this ran under %s, so its times are meaningless.",
                        emulator_name());
    const struct scale_row *fewest = NULL;
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++)
        if (row->best.oversubscribed && (!fewest || row->ranks < fewest->ranks))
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

// It has no panel when no row has a time.
static struct chart chart_of(const struct study *study) {
    struct chart chart = {
        .title = title_of(study),
        .x_label = "ranks (processes)",
        .caption = format_string("%s. Bars run from the quickest launch to the slowest. %s",
                                 heading(study), count_source(study))};
    const char *const misses = format_string(
        "miss %% (%s)", study->source == SOURCE_COUNT ? "" : source_name(study->source));
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++) {
        const double x = (double)row->ranks, seconds = row->best.seconds;
        chart_add(&chart, "seconds (clock)", row->variant, x,
                  (struct interval){seconds, seconds, row->slowest});
        chart_add(&chart, "speedup (times)", row->variant, x, exactly(row->speedup));
        chart_add(&chart, misses, row->variant, x, exactly(miss_percent(row)));
    }
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++)
        if (row->best.oversubscribed && chart.marks.count == 0 &&
            row->best.cores >= study->ranks.items[0])
            chart_mark(&chart, (double)row->best.cores, "all cores in use");
    return chart;
}

static bool add_to_note(const struct study *study, const struct chart *chart) {
    const char *const launcher = launcher_name(study->launcher.kind);
    const char *const picture = format_string("%s-scale-%s.svg", study->lab.number, launcher);
    const bool saved = save_chart(chart, format_string("%s/notes/%s", course_root(), picture));
    struct transcript transcript;
    transcript_begin(&transcript);
    print_study(study, transcript.file);
    print_warnings(study, transcript.file);
    transcript_to_note(&transcript, &study->lab, format_string("Scaling (%s)", launcher),
                       saved ? picture : NULL);
    return saved;
}

// Returns whether there was a plot, and it was saved.
static bool show(const struct study *study, const struct scale_options *options) {
    const struct chart chart = chart_of(study);
    if (options->csv)
        write_csv(study);
    else
        print_study(study, stdout);
    if (!options->csv && study->ranks.count > 1) {
        putchar('\n');
        if (chart.count > 0)
            chart_print(&chart, stdout);
    }
    const char *const path =
        options->plot ? options->plot
                      : format_string("%s/bin/%s-scale.svg", course_root(), study->lab.number);
    bool saved = chart.count > 0 && save_chart(&chart, path);
    if (saved && !options->csv)
        printf("\nwrote %s\n", path);
    fflush(stdout);
    print_warnings(study, stderr);
    if (chart.count > 0 && options->note)
        saved &= add_to_note(study, &chart);
    return saved;
}

// Keeps the list in order, with each count once.
static void add_rank_count(struct study *study, size_t ranks) {
    for (size_t i = 0; i < study->ranks.count; i++)
        if (study->ranks.items[i] == ranks)
            return;
    APPEND(size_t, &study->ranks, ranks);
    for (size_t *at = study->ranks.items + study->ranks.count - 1;
         at > study->ranks.items && at[-1] > ranks; at--) {
        at[0] = at[-1];
        at[-1] = ranks;
    }
}

static void parse_ranks(struct study *study, const char *typed) {
    char *const spaced = copy_string(typed);
    for (char *comma; (comma = strchr(spaced, ','));)
        *comma = ' ';
    const struct strings words = split_words(spaced);
    for (size_t i = 0, ranks; i < words.count || i == 0; i++) {
        if (words.count == 0 || !parse_size(words.items[i], &ranks) || ranks > MOST_RANKS)
            fail(STATUS_USAGE, "bad ranks '%s'; give whole numbers from 1 to %d, as in 1,2,4",
                 typed, MOST_RANKS);
        add_rank_count(study, ranks);
    }
}

static enum launcher_kind parse_launcher(const char *typed) {
    for (enum launcher_kind kind = 0; kind < LAUNCHER_COUNT; kind++)
        if (same(typed, launcher_name(kind)))
            return kind;
    fail(STATUS_USAGE, "no launcher '%s'; the launchers are local, srun and mpiexec", typed);
}

// Such as 1, 2, 4 and 6 for 6 CPUs. Outside a Slurm job it stops at 4, so that nobody asks for a
// whole partition by accident.
static void add_default_ranks(struct study *study) {
    size_t most = study->launcher.cpus;
    if (study->launcher.kind == LAUNCHER_SRUN && !getenv("SLURM_JOB_ID") && most > 4)
        most = 4;
    for (size_t ranks = 1; ranks == 1 || ranks < 2 * most; ranks *= 2)
        add_rank_count(study, ranks < most || ranks == 1 ? ranks : most);
}

// Refuses a wrong call before anything is launched.
static void apply_options(struct study *study, const struct scale_options *options) {
    if (options->parameter &&
        (!parse_size(options->parameter, &study->parameter) || study->parameter > 1 << 30))
        fail(STATUS_USAGE, "bad %s '%s'; give a whole number from 1 to 1G",
             study->described.lab.parameter, options->parameter);
    if (options->deadline &&
        (!parse_size(options->deadline, &study->deadline) || study->deadline > 1 << 30))
        fail(STATUS_USAGE, "bad deadline '%s'; give whole seconds, from 1 to 1G",
             options->deadline);
    if (options->ranks)
        parse_ranks(study, options->ranks);
    const enum launcher_kind kind =
        options->launcher ? parse_launcher(options->launcher) : LAUNCHER_LOCAL;
    if (options->plot)
        check_plot_folder(options->plot);
    if (options->note)
        note_require_predictions(&study->lab);
    study->counting = options->no_counts  ? STUDY_NO_COUNTS
                      : options->simulate ? STUDY_SIMULATE
                                          : STUDY_COUNT_AS_NEEDED;
    if (study->counting == STUDY_SIMULATE && !find_program("valgrind"))
        fail(STATUS_FAILED,
             "simulating needs valgrind, which is not installed; `make setup` installs it");
    study->launcher = launcher_open(kind);
    if (!options->ranks)
        add_default_ranks(study);
}

// What is the lab's to check, such as the size and the variants, goes straight into `study`.
static struct scale_options parse_options(char *const *arguments, const char *parameter_flag,
                                          struct study *study) {
    struct scale_options options = {0};
    struct strings variants = {0};
    struct {
        const char *flag, *value;
    } for_lab[] = {{"--points", NULL}, {"--dimensions", NULL}, {"--seed", NULL}};
    const struct flag flags[] = {
        {"--ranks", "1,2,4", "the rank counts; by default, doubling up to the cores",
         .value = &options.ranks},
        {"--launcher", "local|srun|mpiexec", "by default local, for pinned processes",
         .value = &options.launcher},
        {parameter_flag, "N", "the lab's own parameter; by default, the best of a sweep",
         .value = &options.parameter},
        {"--variant", "NAME", "run this variant only; repeat it for several", .values = &variants},
        {for_lab[0].flag, "FILE", "as for the lab", .value = &for_lab[0].value},
        {for_lab[1].flag, "N", "as for the lab", .value = &for_lab[1].value},
        {for_lab[2].flag, "N", "as for the lab", .value = &for_lab[2].value},
        {"--simulate", NULL, "count with valgrind, even where hardware could",
         .given = &options.simulate},
        {"--no-counts", NULL, "measure time only", .given = &options.no_counts},
        {"--deadline", "SECONDS", "for a launch; by default 600, more for a large n",
         .value = &options.deadline},
        {"--csv", NULL, "print CSV in place of the table and the chart", .given = &options.csv},
        {"-o", "FILE", "where the plot goes; bin/NN-scale.svg by default", .value = &options.plot},
        {"--note", NULL, "also put the table and the plot in your note", .given = &options.note},
        {0}};
    const struct syntax syntax = {
        .command = "tools/lab scale",
        .words = "NN [n]",
        .most_words = 2,
        .about =
            "Runs a lab's variants at each rank count, and gives time, speedup, efficiency and "
            "cache counts as a table and a plot.",
        .flags = flags,
        .example = "09 8192 --ranks 1,4,8,12,16,20 --launcher srun"};
    const struct strings words = parse_arguments(arguments, &syntax).words;
    study->size_given = words.count == 2;
    if (study->size_given)
        strings_add(&study->arguments, words.items[1]);
    for (size_t i = 0; i < COUNT_OF(for_lab); i++)
        if (for_lab[i].value)
            strings_keep(&study->arguments,
                         format_string("%s=%s", for_lab[i].flag, for_lab[i].value));
    for (size_t i = 0; i < variants.count; i++)
        if (!strings_has(&study->variants, variants.items[i]))
            strings_keep(&study->variants, variants.items[i]);
    return options;
}

// The lab names one of the flags, so it is built before they are read. --help needs no lab.
enum status run_scale(char *const *arguments) {
    struct study study = {0};
    for (char *const *at = arguments; *at; at++)
        if (is_one_of(*at, "--help -h"))
            parse_options(at, "--tile", &study);
    if (!*arguments || **arguments == '-')
        fail(STATUS_USAGE, "name the lab first, as in `tools/lab scale NN --ranks 1,2,4`");
    study.lab = named_lab(*arguments);
    study_open(&study);
    const struct scale_options options =
        parse_options(arguments, format_string("--%s", study.described.lab.parameter), &study);
    apply_options(&study, &options);
    const bool ok = study_run(&study), shown = show(&study, &options);
    return ok && shown ? STATUS_OK : STATUS_FAILED;
}
