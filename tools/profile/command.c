// tools/lab profile: where a program's time goes, and why.
//
// Where: program.c starts the program, perf.c samples it into a profile, and shares.c gives each
// function its share. Why: for each hot function, examine.c has code.c find its loop in objdump's
// code, clues.c read the samples there and core.c ask llvm-mca; bound.c weighs what they found. All
// these are in cli/profile.
#include "base/files.h"
#include "base/process.h"
#include "base/table.h"
#include "cli/commands/commands.h"
#include "profile/examine.h"
#include "profile/flame.h"
#include "profile/perf.h"
#include "profile/view.h"
#include "profile/why.h"

#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "usage: tools/lab profile [--csv] [--svg FILE] [--seconds N] -- COMMAND...\n\n"
    "Runs a program once under perf, with its output on stderr, and says where its\n"
    "time goes. Where the samples show what bounds a hot function, it says that too:\n"
    "latency, ports, memory or system. Build it with -O2 -g. See docs/own-code.md.\n\n"
    "  --csv        print function,share,low,high,bound,source\n"
    "  --svg FILE   also draw a flame graph\n"
    "  --seconds N  stop looking for bounds N seconds after the run (30)\n\n"
    "example: tools/lab profile --svg flame.svg -- ./program input.txt\n";

struct request {
    bool csv;
    const char *svg;
    double seconds;
    char *const *command;
};

// Better said now than after a long run.
static void check_writable(const char *path) {
    char *const folder = format_string("%.*s.", (int)(base_name(path) - path), path);
    if (access(folder, W_OK) != 0)
        fail(STATUS_USAGE, "cannot write %s: %s; give --svg another place", path, strerror(errno));
    free(folder);
}

static struct request read_request(struct flags flags) {
    struct request request = {.seconds = 30};
    while (*flags.next && **flags.next == '-' && !take_flag(&flags, "--")) {
        const char *seconds;
        char *end;
        if (take_help(&flags)) {
            fputs(usage, stdout);
            exit((int)finish_output(STATUS_OK));
        } else if (take_flag(&flags, "--csv")) {
            request.csv = true;
        } else if (take_value(&flags, "--seconds", "10", &seconds)) {
            request.seconds = strtod(seconds, &end);
            if (end == seconds || *end || !(request.seconds >= 0 && request.seconds <= 86400))
                fail(STATUS_USAGE, "--seconds takes a number from 0 to 86400, not '%s'", seconds);
        } else if (!take_value(&flags, "--svg", "flame.svg", &request.svg)) {
            fail(STATUS_USAGE,
                 "profile does not take '%s'; its flags are --csv, --svg and --seconds, and the "
                 "program's own come after its name",
                 *flags.next);
        }
    }
    if (!*flags.next)
        fail(STATUS_USAGE, "name a program, as in `tools/lab profile -- ./program input.txt`");
    if (request.svg && !ends_with(request.svg, ".svg"))
        fail(STATUS_USAGE, "--svg takes the file to draw in, such as flame.svg, not '%s'",
             request.svg);
    if (request.svg)
        check_writable(request.svg);
    request.command = flags.next;
    return request;
}

static bool ended_well(const struct program *program) {
    if (program->interrupted)
        complain("interrupted; this is the run until then");
    else if (WIFSIGNALED(program->status))
        complain("%s was ended by signal %d (%s); this is its run until then", program->command[0],
                 WTERMSIG(program->status), strsignal(WTERMSIG(program->status)));
    else if (WEXITSTATUS(program->status) != 0)
        complain("%s failed with exit status %d; this is the run that failed", program->command[0],
                 WEXITSTATUS(program->status));
    return program->status == 0 && !program->interrupted;
}

static bool is_script(const char *name) {
    char *const path = find_program(name);
    FILE *const file = path ? fopen(path, "rb") : NULL;
    const bool script = file && fgetc(file) == '#' && fgetc(file) == '!';
    if (file)
        fclose(file);
    free(path);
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
        if (shares->items[i].function && !shares->items[i].function->named)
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

static void write_flame_graph(const struct request *request, const struct profile *profile,
                              const struct shares *shares) {
    char *const svg = flame_graph(profile, shares, base_name(request->command[0]));
    const char *why = "";
    if (!replace_file(request->svg, svg, strlen(svg), &why))
        fail(STATUS_FAILED, "cannot write %s: %s; give --svg another place", request->svg, why);
    complain("drew %s", request->svg);
    free(svg);
}

enum status run_profile(char *const *arguments) {
    struct flags flags = {arguments};
    const struct request request = read_request(flags);
    struct program program = program_hold(request.command);
    struct profile profile = perf_sample(&program);
    const bool succeeded = ended_well(&program);
    if (program.user_seconds + program.kernel_seconds < 0.015)
        fail(STATUS_FAILED, "no profile: %s",
             succeeded ? "it used under 15 ms of CPU time, which is too little to sample; give it "
                         "more work"
                       : "it ended at once; make it run by itself first");
    if (profile.samples == 0 && program.user_seconds > 0.015)
        fail(STATUS_FAILED, "no profile: the program ran, but perf gave no samples of it");

    struct shares shares = shares_of(&profile, program.user_seconds, program.kernel_seconds);
    if (!request.csv)
        print_where(&program, &profile, &shares);
    print_remarks(&program, &profile, &shares);
    examine(&program, &profile, &shares, request.seconds);
    if (request.csv) {
        print_shares_csv(&shares);
    } else {
        print_why(&program, &shares);
        print_commands(&program);
    }
    fflush(stdout);
    if (request.svg)
        write_flame_graph(&request, &profile, &shares);
    free(shares.items);
    profile_free(&profile);
    strings_free(&program.commands);
    return succeeded ? STATUS_OK : STATUS_FAILED;
}
