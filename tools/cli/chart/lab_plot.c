#include "cli/chart/lab_plot.h"

#include "base/files.h"
#include "cli/chart/sweep_chart.h"

#include <unistd.h>

enum status sweep_and_plot(const struct lab_folder *lab, char *const *arguments,
                           const char *svg_path, FILE *terminal) {
    if (isatty(STDERR_FILENO))
        complain("sweeping lab %s, for up to 30 s", lab->number);
    struct strings words = split_words("--sweep");
    while (*arguments)
        strings_add(&words, *arguments++);
    strings_keep(&words, NULL);
    struct lab_run run = course_run(lab, (const char *const *)words.items);
    const bool drawn =
        run.report.results.count > 0 && draw_sweep(&run.report, lab, svg_path, terminal);
    fflush(stdout);
    if (terminal || !run.succeeded)
        fputs(run.messages, stderr);
    const enum status status = drawn && run.succeeded ? STATUS_OK
                               : run.refused          ? STATUS_USAGE
                                                      : STATUS_FAILED;
    lab_run_free(&run);
    strings_free(&words);
    return status;
}

bool plot_lab(const struct lab_folder *lab, const char *svg_path) {
    return sweep_and_plot(lab, (char *[]){NULL}, svg_path, NULL) == STATUS_OK;
}

void check_plot_folder(const char *path) {
    char *const folder = format_string("%.*s.", (int)(base_name(path) - path), path);
    if (!file_exists(path) && access(folder, W_OK) != 0)
        fail(STATUS_USAGE,
             "cannot write %s, as its folder is missing or read-only; name another file with -o",
             path);
    free(folder);
}
