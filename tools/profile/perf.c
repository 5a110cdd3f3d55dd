#include "profile/perf.h"

#include "base/machine.h"
#include "base/number.h"
#include "base/process.h"
#include "base/table.h"
#include "base/temporary.h"

#include <sys/wait.h>
#include <unistd.h>

// The suffix u and --user-callchains ask for user code only, which is all that perf_event_paranoid
// 2 allows.
_Static_assert(SAMPLE_HZ == 1999 && STACK_HZ == 199, "RECORD has these rates");
// The stacks come first, as perf script unwinds none unless the first event has them.
#define RECORD                                                         \
    "record -e cpu-clock/freq=199,call-graph=dwarf,stack-size=8192/u " \
    "-e cpu-clock/freq=1999/u --user-regs --user-callchains"

// Without these perf copies binaries to ~/.debug, and takes a second over the kernel's BPF.
#define UNOBTRUSIVE " --no-buildid --no-buildid-cache --no-bpf-event"

static char *explain(FILE *errors) {
    char *const text = read_and_close(errors);
    struct strings words = split_words(text);
    char *const said = strings_join(&words, " ");
    // Its warnings come first, and the reason last.
    const char *const last = said + (strlen(said) > 200 ? strlen(said) - 200 : 0);
    char *const why =
        strstr(text, "paranoid") || strstr(text, "ermission") || strstr(text, "not permitted")
            ? copy_string("perf is not allowed to sample here. Root can allow it with `sysctl "
                          "kernel.perf_event_paranoid=2`; a container needs `--cap-add PERFMON`")
            : format_string("perf failed (%s); see whether `perf record true` works", last);
    free(said);
    strings_free(&words);
    free(text);
    return why;
}

static _Noreturn void refuse_to_run(const char *why) {
    fail(STATUS_FAILED, "the program was not run, as %s%s", why,
         machine_is_mac() ? "" : ". docs/own-code.md shows how to count instructions without perf");
}

// The perf on PATH, unless it fails and there is one behind Ubuntu's wrapper. NULL if there is
// none.
static char *find_perf(void) {
    struct finished run = run_program((const char *[]){"perf", "--version", NULL}, "");
    char *const hidden = run.succeeded ? NULL : perf_behind_wrapper();
    finished_free(&run);
    return hidden ? hidden : find_program("perf");
}

static struct strings perf_command(const char *perf, const char *arguments, const char *data) {
    struct strings command = {0}, words = split_words(arguments);
    strings_add(&command, perf);
    for (size_t i = 0; i < words.count; i++)
        strings_add(&command, words.items[i]);
    strings_add(&command, data);
    strings_free(&words);
    return command;
}

// perf attaches to the held process, so that the times of the program are its own and not perf's.
// It samples while its own child, cat, lives; and once cat echoes a byte, sampling has begun.
static void record(const char *perf_path, struct program *program, const char *data,
                   double most_bytes, FILE *errors) {
    struct strings command = perf_command(perf_path, RECORD UNOBTRUSIVE " -o", data);
    // Else perf notes where our libraries lay before the exec, and unwinds through the wrong libc.
    struct finished help = run_program((const char *[]){perf_path, "record", "-h", NULL}, "");
    if (strstr(help.err, "--synth ") || strstr(help.out, "--synth "))
        strings_add(&command, "--synth=no");
    if (strstr(help.err, "--max-size ") || strstr(help.out, "--max-size "))
        strings_keep(&command, format_string("--max-size=%.0fB", most_bytes));
    finished_free(&help);
    strings_keep(&command, format_string("--pid=%ld", (long)program->pid));
    strings_add(&command, "--");
    strings_add(&command, "cat");
    int to_cat[2], from_cat[2];
    private_pipe(to_cat);
    private_pipe(from_cat);
    char byte = '\n';
    const bool sent = write(to_cat[1], &byte, 1) == 1;
    const pid_t perf = start_helper(&command, to_cat[0], from_cat[1], fileno(errors));
    strings_free(&command);
    close(to_cat[0]);
    close(from_cat[1]);
    if (!sent || read(from_cat[0], &byte, 1) != 1 || byte != '\n') {
        close(to_cat[1]);
        waitpid(perf, NULL, 0);
        refuse_to_run(explain(errors));
    }
    program_run(program);
    close(to_cat[1]);
    waitpid(perf, NULL, 0);
    close(from_cat[0]);
}

static bool read_script(const char *perf_path, const char *data, FILE *errors,
                        struct profile *profile) {
    struct strings command = perf_command(
        perf_path, "script -F " SCRIPT_FIELDS " --show-mmap-events --no-inline -i", data);
    int ends[2], status = -1;
    private_pipe(ends);
    const pid_t perf = start_helper(&command, -1, ends[1], fileno(errors));
    strings_free(&command);
    close(ends[1]);
    FILE *const lines = fdopen(ends[0], "r");
    char *line = NULL;
    for (size_t room = 0; lines && getline(&line, &room, lines) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        profile_add_line(profile, line);
    }
    free(line);
    if (lines)
        fclose(lines);
    waitpid(perf, &status, 0);
    return status == 0 || profile->samples > 0;
}

// An older perf leaves Rust's newer names, which start with _R, as the linker has them.
static void demangle(struct profile *profile) {
    struct text mangled = {0};
    for (size_t i = 0; i < profile->functions.count; i++)
        if (starts_with(profile->functions.items[i].name, "_R"))
            text_printf(&mangled, "%s\n", profile->functions.items[i].name);
    if (mangled.length == 0)
        return;
    struct finished filter = run_program((const char *[]){"c++filt", "-i", NULL}, mangled.chars);
    struct strings names = split_lines(filter.out);
    for (size_t i = 0, next = 0; i < profile->functions.count && next < names.count; i++) {
        char **const name = &profile->functions.items[i].name;
        if (starts_with(*name, "_R")) {
            free(*name);
            *name = copy_string(names.items[next++]);
        }
    }
    strings_free(&names);
    finished_free(&filter);
    free(mangled.chars);
}

struct profile perf_sample(struct program *program) {
    char *const path = find_perf();
    if (!path)
        refuse_to_run(machine_is_mac() ? "macOS has no perf; Instruments' Time Profiler, or "
                                         "`sample PID`, shows where the time goes"
                                       : "perf is not installed; `make setup` installs it");
    // perf inherits the open file, which has no name. The program, forked before, does not.
    FILE *const errors = temporary_file(), *const samples = temporary_file();
    char *const data = format_string("/dev/fd/%d", fileno(samples));
    // perf stops there, and the program goes on. Half is kept back, as perf still writes out what
    // it holds for each CPU.
    const double most_bytes = floor(temporary_room() / 2);
    record(path, program, data, most_bytes, errors);
    if ((double)lseek(fileno(samples), 0, SEEK_END) >= most_bytes)
        print_paragraph(stderr, "warning: ",
                        "perf's data reached its limit of %s in TMPDIR, so the samples are of the "
                        "start of the run. Give the program less to do.",
                        format_bytes(most_bytes).text);
    struct profile profile = {0};
    if (!read_script(path, data, errors, &profile))
        complain("%s", explain(errors));
    else
        fclose(errors);
    fclose(samples);
    free(data);
    free(path);
    demangle(&profile);
    program_note_command(program, "perf " RECORD " --", true);
    program_note_command(program, "perf script -F " SCRIPT_FIELDS, false);
    return profile;
}
