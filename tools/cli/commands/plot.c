// tools/lab plot: a lab's sweep as an SVG file and as a chart in the terminal.
#include "cli/chart/plot.h"
#include "cli/commands/commands.h"

enum status run_plot(char *const *arguments) {
    const char *path = NULL;
    const struct flag flags[] = {
        {"-o", "FILE", "where the SVG goes; bin/NN.svg by default", .value = &path}, {0}};
    const struct syntax syntax = {
        .command = "tools/lab plot",
        .words = "NN",
        .most_words = 1,
        .rest = "LAB ARGUMENT...",
        .about =
            "Runs a lab's sweep, which takes up to 30 s. Writes it as SVG, and draws it in the "
            "terminal. What follows -- goes to the lab.",
        .flags = flags,
        .example = "03 -o chains.svg -- --variant chain1 --variant chain8"};
    const struct arguments typed = parse_arguments(arguments, &syntax);
    if (!typed.word)
        fail(STATUS_USAGE, "name a lab to plot; the labs are %s", course_numbers());
    const struct lab_folder lab = named_lab(typed.word);
    if (path)
        check_plot_folder(path);
    else
        path = format_string("%s/bin/%s.svg", course_root(), lab.number);
    return sweep_and_plot(&lab, typed.rest ? typed.rest : (char *[]){NULL}, path, stdout);
}
