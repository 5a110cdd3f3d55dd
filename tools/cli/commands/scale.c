#include "cli/commands/commands.h"

#include "base/files.h"
#include "base/number.h"
#include "cli/chart/lab_plot.h"
#include "cli/note/evidence.h"
#include "cli/note/transcript.h"
#include "cli/scale/view.h"

#include <unistd.h>

static const char help[] =
    "usage: tools/lab scale NN [n] [FLAG...]\n"
    "\n"
    "Runs a lab's variants at each rank count, and gives time, speedup, efficiency\n"
    "and cache counts as a table and a plot.\n"
    "\n"
    "  --ranks 1,2,4    the rank counts; by default, doubling up to the cores\n"
    "  --launcher NAME  srun, mpiexec, or local for pinned processes (the default)\n"
    "  --tile N         the lab's own parameter; by default, the best of a sweep\n"
    "  --variant NAME   run this variant only; repeat it for several\n"
    "  --points FILE    as for the lab, like --dimensions N and --seed N\n"
    "  --simulate       count with valgrind, even where hardware could\n"
    "  --no-counts      measure time only\n"
    "  --deadline S     seconds for a launch; by default 600, more for a large n\n"
    "  --csv            print CSV in place of the table and the chart\n"
    "  -o FILE          where the plot goes; bin/NN-scale.svg by default\n"
    "  --note           also put the table and the plot in your note\n"
    "\n"
    "example: tools/lab scale 09 8192 --ranks 1,4,8,12,16,20 --launcher srun\n";

enum { MOST_RANKS = 4096 };

struct request {
    const char *plot, *ranks, *launcher;
    bool csv, note;
};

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
    struct strings words = split_words(spaced);
    for (size_t i = 0, ranks; i < words.count || i == 0; i++) {
        if (words.count == 0 || !parse_size(words.items[i], &ranks) || ranks > MOST_RANKS)
            fail(STATUS_USAGE, "bad ranks '%s'; give whole numbers from 1 to %d, as in 1,2,4",
                 typed, MOST_RANKS);
        add_rank_count(study, ranks);
    }
    strings_free(&words);
    free(spaced);
}

static bool take_points_flag(struct flags *flags, struct study *study) {
    static const char *const passed[][2] = {
        {"--points", "points.csv"}, {"--dimensions", "90"}, {"--seed", "7"}};
    const char *value;
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        if (take_value(flags, passed[i][0], passed[i][1], &value)) {
            strings_keep(&study->arguments, format_string("%s=%s", passed[i][0], value));
            return true;
        }
    return false;
}

static void take_argument(struct flags *flags, struct study *study, struct request *request,
                          const char *own_flag) {
    const char *word;
    if (take_flag(flags, "--csv")) {
        request->csv = true;
    } else if (take_flag(flags, "--note")) {
        request->note = true;
    } else if (take_flag(flags, "--simulate")) {
        study->counting = STUDY_SIMULATE;
    } else if (take_flag(flags, "--no-counts")) {
        study->counting = STUDY_NO_COUNTS;
    } else if (take_value(flags, "--variant", "yours", &word)) {
        if (!strings_has(&study->variants, word))
            strings_add(&study->variants, word);
    } else if (take_value(flags, own_flag, "16", &word)) {
        if (!parse_size(word, &study->parameter) || study->parameter > 1 << 30)
            fail(STATUS_USAGE, "bad %s '%s'; give a whole number from 1 to 1G",
                 study->parameter_name, word);
    } else if (take_value(flags, "--deadline", "600", &word)) {
        if (!parse_size(word, &study->deadline) || study->deadline > 1 << 30)
            fail(STATUS_USAGE, "bad deadline '%s'; give whole seconds, from 1 to 1G", word);
    } else if (take_word(flags, &word)) {
        strings_add(&study->arguments, word);
        study->size_given = true;
    } else if (!take_points_flag(flags, study) &&
               !take_value(flags, "-o", "scale.svg", &request->plot) &&
               !take_value(flags, "--ranks", "1,2,4", &request->ranks) &&
               !take_value(flags, "--launcher", "srun", &request->launcher)) {
        fail(STATUS_USAGE, "unknown flag '%s'; `tools/lab scale --help` lists the flags",
             *flags->next);
    }
}

static void settle(struct study *study, const struct request *request) {
    if (request->ranks)
        parse_ranks(study, request->ranks);
    enum launcher_kind kind = LAUNCHER_LOCAL;
    while (request->launcher && kind < LAUNCHER_COUNT &&
           !same(request->launcher, launcher_name(kind)))
        kind++;
    if (kind == LAUNCHER_COUNT)
        fail(STATUS_USAGE, "no launcher '%s'; the launchers are local, srun and mpiexec",
             request->launcher);
    if (request->plot)
        check_plot_folder(request->plot);
    if (request->note)
        note_require_predictions(&study->lab);
    char *const valgrind = find_program("valgrind");
    if (study->counting == STUDY_SIMULATE && !valgrind)
        fail(STATUS_FAILED,
             "simulating needs valgrind, which is not installed; `make setup` installs it");
    free(valgrind);

    study->launcher = launcher_open(kind);
    // A whole partition is more than anyone asks for by accident.
    const size_t cpus = study->launcher.cpus,
                 most = kind == LAUNCHER_SRUN && !getenv("SLURM_JOB_ID") && cpus > 4 ? 4 : cpus;
    for (size_t ranks = 1; !request->ranks && (ranks == 1 || ranks < 2 * most); ranks *= 2)
        add_rank_count(study, ranks < most || ranks == 1 ? ranks : most);
}

static bool save_plot(const char *path, const char *svg) {
    const char *why;
    if (replace_file(path, svg, strlen(svg), &why))
        return true;
    complain("cannot write %s: %s; check its folder", path, why);
    return false;
}

static bool add_to_note(const struct study *study, const char *svg) {
    char *const picture =
        format_string("%s-scale-%s.svg", study->lab.number, launcher_name(study->launcher.kind));
    char *const path = format_string("%s/notes/%s", course_root(), picture);
    char *const title = format_string("Scaling (%s)", launcher_name(study->launcher.kind));
    const bool saved = save_plot(path, svg);
    struct transcript transcript;
    transcript_begin(&transcript);
    print_study(study, transcript.file);
    print_study_warnings(study, transcript.file);
    transcript_to_note(&transcript, &study->lab, title, saved ? picture : NULL);
    free(title);
    free(path);
    free(picture);
    return saved;
}

static bool show(const struct study *study, const struct request *request) {
    (request->csv ? write_study_csv : print_study)(study, stdout);
    const bool charted = !request->csv && study->ranks.count > 1;
    if (charted)
        putchar('\n');
    char *const svg = draw_study(study, charted ? stdout : NULL);
    char *const usual = format_string("%s/bin/%s-scale.svg", course_root(), study->lab.number);
    bool saved = svg && save_plot(request->plot ? request->plot : usual, svg);
    if (saved && !request->csv)
        printf("\nwrote %s\n", request->plot ? request->plot : usual);
    fflush(stdout);
    print_study_warnings(study, stderr);
    if (svg && request->note)
        saved &= add_to_note(study, svg);
    free(usual);
    free(svg);
    return saved;
}

enum status run_scale(char *const *arguments) {
    struct flags flags = {arguments};
    for (struct flags scan = flags; *scan.next; scan.next++)
        if (take_help(&scan)) {
            fputs(help, stdout);
            return STATUS_OK;
        }
    struct study study = {0};
    const char *subject = "";
    if (!*flags.next || !take_word(&flags, &subject))
        fail(STATUS_USAGE, "name the lab first, as in `tools/lab scale 09 --ranks 1,2,4`");
    if (!course_find(subject, &study.lab))
        fail(STATUS_USAGE, "no lab '%s'; the labs are %s", subject, course_numbers());
    study_open(&study);

    struct request request = {0};
    char *const own_flag = format_string("--%s", study.parameter_name);
    while (*flags.next)
        take_argument(&flags, &study, &request, own_flag);
    free(own_flag);
    settle(&study, &request);
    const bool sound = study_run(&study), shown = show(&study, &request);
    study_free(&study);
    return sound && shown ? STATUS_OK : STATUS_FAILED;
}
