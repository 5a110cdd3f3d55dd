// tools/lab profile: where a program's time goes, and why.
//
//   perf.h      runs the program under perf
//   profile.h   reads perf's samples
//   shares.h    gives each function its share, and has the hot ones examined:
//   code.h        finds a function's hot loop in objdump's code
//   bound.h       gathers the evidence on that loop, and names its bound
//   view.h      prints it all, and flame.h draws it
#include "cli/commands/commands.h"
#include "common/files.h"
#include "common/table.h"
#include "profile/flame.h"
#include "profile/view.h"

#include <unistd.h>

struct profile_options {
    bool csv;
    const char *svg;
    double seconds;
    const char *const *command;
};

// A bad path is refused now, and not after a long run.
static void check_svg_path(const char *path) {
    if (!ends_with(path, ".svg"))
        fail(STATUS_USAGE, "--svg takes the file to draw in, such as flame.svg, not '%s'", path);
    if (access(format_string("%.*s.", (int)(base_name(path) - path), path), W_OK) != 0)
        fail(STATUS_USAGE, "cannot write %s: %s; give --svg another place", path, strerror(errno));
}

static struct profile_options read_options(char *const *arguments) {
    struct profile_options options = {0};
    const char *seconds = "30";
    const struct flag flags[] = {
        {"--csv", NULL, "print function,share,low,high,bound,source", .given = &options.csv},
        {"--svg", "FILE", "also draw a flame graph", .value = &options.svg},
        {"--seconds", "N", "stop looking for bounds N seconds after the run (30)",
         .value = &seconds},
        {0}};
    const struct syntax syntax = {
        .command = "tools/lab profile",
        .rest = "COMMAND...",
        .word_starts_rest = true,
        .about =
            "Runs a program once under perf, with its output on stderr, and says where its time "
            "goes. Where the samples show what bounds a hot function, it says that too: latency, "
            "ports, memory or system. Build it with -O2 -g. See docs/own-code.md.",
        .flags = flags,
        .example = "--svg flame.svg -- ./program input.txt"};
    options.command = (const char *const *)parse_arguments(arguments, &syntax).rest;
    char *end;
    options.seconds = strtod(seconds, &end);
    if (end == seconds || *end || !(options.seconds >= 0 && options.seconds <= 86400))
        fail(STATUS_USAGE, "--seconds takes a number from 0 to 86400, not '%s'", seconds);
    if (!options.command || !*options.command)
        fail(STATUS_USAGE, "name a program, as in `tools/lab profile -- ./program input.txt`");
    if (options.svg)
        check_svg_path(options.svg);
    return options;
}

static bool ended_well(const struct program *program) {
    if (program->interrupted)
        complain("interrupted; this is the run until then");
    else if (program->ending.signal)
        complain("%s was ended by signal %d (%s); this is its run until then", program->command[0],
                 program->ending.signal, strsignal(program->ending.signal));
    else if (program->ending.status != 0)
        complain("%s failed with exit status %d; this is the run that failed", program->command[0],
                 program->ending.status);
    return program->ending.status == 0 && !program->interrupted;
}

static bool is_script(const char *name) {
    const char *const path = find_program(name);
    FILE *const file = path ? fopen(path, "rb") : NULL;
    const bool script = file && fgetc(file) == '#' && fgetc(file) == '!';
    if (file)
        fclose(file);
    return script;
}

static void print_remarks(const struct program *program, const struct profile *profile,
                          const struct shares *shares) {
    fflush(stdout);
    const double busy = program->user_seconds + program->kernel_seconds;
    if (is_script(program->command[0]))
        print_paragraph(stderr, "note: ",
                        "this is a script, so the functions are those of its "
                        "interpreter and of the programs that it starts.");
    for (size_t i = 0; i < shares->count && shares->items[i].part.value > 0.1; i++)
        if (shares->items[i].symbol && !shares->items[i].symbol->named)
            print_paragraph(stderr, "note: ",
                            "%s stands for code with no names, as in a stripped file. If it is "
                            "yours, build it with -g and without -s or strip.",
                            share_name(&shares->items[i]));
    if (program->user_seconds > 0.1 && profile->samples < 0.5 * SAMPLE_HZ * program->user_seconds)
        print_paragraph(stderr, "warning: ",
                        "perf sampled only %.0f%% of the run, so the shares may be wrong. It "
                        "cannot follow a program that changes its user, and stops if it is "
                        "suspended or its data reaches the limit.",
                        100 * profile->samples / SAMPLE_HZ / program->user_seconds);
    if (program->left_children)
        print_paragraph(stderr, "note: ",
                        "a process that it started was still running when it ended, and the shares "
                        "stop there. To include that process, make the program wait for it.");
    if (profile->threads.count > 1)
        print_paragraph(stderr, "note: ", "the shares are of %zu threads or processes together.",
                        profile->threads.count);
    if (program->wall_seconds > 0.1 && busy < 0.5 * program->wall_seconds)
        print_paragraph(stderr, "note: ",
                        "it took %.2f s but had a CPU for only %.2f s. It spent the rest waiting "
                        "(for input, a disk, a timer or a free CPU), which no share shows.",
                        program->wall_seconds, busy);
}

static void write_flame_graph(const struct profile_options *options, const struct profile *profile,
                              const struct shares *shares) {
    const char *const svg = flame_graph(profile, shares, base_name(options->command[0]));
    const char *error;
    if (!replace_file(options->svg, svg, strlen(svg), &error))
        fail(STATUS_FAILED, "cannot write %s: %s; give --svg another place", options->svg, error);
    complain("drew %s", options->svg);
}

enum status run_profile(char *const *arguments) {
    const struct profile_options options = read_options(arguments);
    struct program program = {.command = options.command};
    const struct profile profile = perf_sample(&program);
    const bool succeeded = ended_well(&program);
    if (program.user_seconds + program.kernel_seconds < 0.015)
        fail(STATUS_FAILED, "no profile: %s",
             succeeded ? "it used under 15 ms of CPU time, which is too little to sample; give it "
                         "more work"
                       : "it ended at once; make it run by itself first");
    if (profile.samples == 0 && program.user_seconds > 0.015)
        fail(STATUS_FAILED, "no profile: the program ran, but perf gave no samples of it");

    struct shares shares = shares_of(&profile, program.user_seconds, program.kernel_seconds);
    if (!options.csv)
        print_where(&program, &profile, &shares);
    print_remarks(&program, &profile, &shares);
    examine(&program, &profile, &shares, options.seconds);
    if (options.csv) {
        print_shares_csv(&shares);
    } else {
        print_bounds(&program, &shares);
        print_commands(&program);
    }
    fflush(stdout);
    if (options.svg)
        write_flame_graph(&options, &profile, &shares);
    return succeeded ? STATUS_OK : STATUS_FAILED;
}
