// tools/lab plot: a lab's sweep as an SVG file and as a chart in the terminal.
#include "cli/chart/lab_plot.h"
#include "cli/commands/commands.h"

static const char help[] =
    "usage: tools/lab plot NN [-o FILE] [-- LAB ARGUMENT...]\n"
    "\n"
    "Runs a lab's sweep, which takes up to 30 s. Writes it as SVG, to bin/NN.svg by\n"
    "default, and draws it in the terminal. What follows -- goes to the lab.\n"
    "\n"
    "example: tools/lab plot 03 -o chains.svg -- --variant chain1 --variant chain8\n";

enum status run_plot(char *const *arguments) {
    struct flags flags = {arguments};
    const char *subject = NULL, *path = NULL;
    while (*flags.next && !take_flag(&flags, "--")) {
        if (take_help(&flags)) {
            fputs(help, stdout);
            return STATUS_OK;
        }
        if (!take_value(&flags, "-o", "plot.svg", &path) &&
            (subject || !take_word(&flags, &subject)))
            fail(STATUS_USAGE,
                 "cannot use '%s'; give one lab, -o FILE, and the lab's own arguments after --",
                 *flags.next);
    }
    struct lab_folder lab;
    if (!subject || !course_find(subject, &lab))
        fail(STATUS_USAGE, "no lab '%s' to plot; the labs are %s", subject ? subject : "",
             course_numbers());
    if (path)
        check_plot_folder(path);

    char *const usual = format_string("%s/bin/%s.svg", course_root(), lab.number);
    const enum status status = sweep_and_plot(&lab, flags.next, path ? path : usual, stdout);
    free(usual);
    return status;
}
