#include "profile/perf.h"

#include "common/files.h"
#include "common/gauge.h"
#include "common/machine.h"
#include "common/number.h"
#include "common/table.h"
#include "common/temporary.h"

#include <fcntl.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

// The suffix u and --user-callchains ask for user code only, which is all that perf_event_paranoid
// 2 allows.
_Static_assert(SAMPLE_HZ == 1999 && STACK_HZ == 199, "RECORD has these rates");
// The stacks come first, as perf script unwinds none unless the first event has them.
#define RECORD                                                         \
    "record -e cpu-clock/freq=199,call-graph=dwarf,stack-size=8192/u " \
    "-e cpu-clock/freq=1999/u --user-regs --user-callchains"

// Without these perf copies binaries to ~/.debug, and takes a second over the kernel's BPF.
#define UNOBTRUSIVE " --no-buildid --no-buildid-cache --no-bpf-event"

static const char *shell_word(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=/.,:@%";
    if (*word && !word[strspn(word, plain)])
        return word;
    struct text quoted = {0};
    text_add(&quoted, "'", 1);
    for (; *word; word++)
        text_add(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    text_add(&quoted, "'", 1);
    return text_take(&quoted);
}

void note_command(struct program *program, const char *words, const char *const *arguments) {
    struct text line = {0};
    text_printf(&line, "%s", words);
    for (; arguments && *arguments; arguments++)
        text_printf(&line, " %s", shell_word(*arguments));
    if (!strings_has(&program->commands, line.chars))
        strings_keep(&program->commands, line.chars);
}

// A pipe that the programs we start do not inherit.
static void private_pipe(int ends[2]) {
    if (pipe(ends) != 0)
        fail(STATUS_FAILED, "cannot make a pipe: %s; close other programs", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

// A process that will become the program when it reads a byte from a pipe, so that perf can attach
// to it first. If we exit before that, the program never runs.
struct held_process {
    pid_t pid;
    int pipe;
};

static struct held_process hold_program(const char *const *command) {
    const char *const path = find_program(command[0]);
    if (!path && file_exists(command[0]) && !strchr(command[0], '/'))
        fail(STATUS_USAGE, "no program '%s' is on PATH; for the one here, write ./%s", command[0],
             command[0]);
    if (!path)
        fail(STATUS_USAGE, "cannot run '%s': %s", command[0],
             file_exists(command[0]) ? "it is not a program; compile it, or chmod +x a script"
                                     : "there is no such program; check its name, or build it");
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1); // A process whose parent ends becomes our child.
#endif
    int ends[2];
    private_pipe(ends);
    const pid_t child = fork_child(0);
    if (child == 0) {
        close(ends[1]);
        char go;
        if (read(ends[0], &go, 1) != 1)
            _exit(STATUS_FAILED);
        exec_command(command, (struct streams){.out = STDERR_FILENO});
    }
    close(ends[0]);
    return (struct held_process){child, ends[1]};
}

// A signal handler can be given no parameter.
static volatile sig_atomic_t interrupted, running_pid;

// The terminal sends Ctrl-C to the program too. `kill` reaches only us, so we pass that on.
static void note_interrupt(int number) {
    interrupted = number;
    if (number == SIGTERM)
        kill(running_pid, number);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// The program ends in its own way on a signal, and what was sampled until then is still shown.
static void run_to_end(struct program *program, struct held_process held) {
    running_pid = held.pid;
    const struct sigaction noting = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    struct sigaction on_interrupt, on_terminate;
    sigaction(SIGINT, &noting, &on_interrupt);
    sigaction(SIGTERM, &noting, &on_terminate);
    const double start = now_ns();
    // Unlike wait_child, wait4 gives the program's times, and reaps the orphans that we adopt.
    struct rusage usage = {0};
    int status = 0;
    pid_t ended = write(held.pipe, "", 1) == 1 ? 0 : -1;
    while (ended >= 0 && ended != held.pid)
        ended = wait4(-1, &status, 0, &usage);
    if (ended < 0)
        fail(STATUS_FAILED, "cannot run %s: %s", program->command[0], strerror(errno));
    // Of our children, perf alone is in another process group.
    while ((ended = waitpid(0, NULL, WNOHANG)) > 0)
        continue;
    program->left_children = ended == 0;
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    close(held.pipe);
    program->wall_seconds = (now_ns() - start) / 1e9;
    program->user_seconds = seconds_of(usage.ru_utime);
    program->kernel_seconds = seconds_of(usage.ru_stime);
    program->page_faults = usage.ru_minflt + usage.ru_majflt;
    program->ending = (struct ending){.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                                      .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    program->interrupted = interrupted;
}

// perf gets a process group of its own, so that Ctrl-C does not reach it.
static pid_t start_perf(const struct strings *command, struct streams streams) {
    const pid_t child = fork_child(SIGKILL);
    setpgid(child,
            child); // Both of us do this, as either may run first. In the child, 0 is itself.
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        exec_command(command_of(command), streams);
    }
    return child;
}

static const char *explain_failure(FILE *errors) {
    const char *const text = read_and_close(errors);
    if (strstr(text, "paranoid") || strstr(text, "ermission") || strstr(text, "not permitted"))
        return "perf is not allowed to sample here. Root can allow it with `sysctl "
               "kernel.perf_event_paranoid=2`; a container needs `--cap-add PERFMON`";
    const struct strings words = split_words(text);
    const char *const said = strings_join(&words, " ");
    // Its warnings come first, and the reason last.
    return format_string("perf failed (%s); see whether `perf record true` works",
                         said + (strlen(said) > 200 ? strlen(said) - 200 : 0));
}

static _Noreturn void refuse_to_run(const char *reason) {
    fail(STATUS_FAILED, "the program was not run, as %s%s", reason,
         machine_is_mac() ? "" : ". docs/own-code.md shows how to count instructions without perf");
}

// The perf on PATH, unless it fails and there is one behind Ubuntu's wrapper.
static const char *find_perf(void) {
    const bool works = run_program((const char *[]){"perf", "--version", NULL}, "").succeeded;
    const char *const hidden = works ? NULL : perf_behind_wrapper();
    const char *const path = hidden ? hidden : find_program("perf");
    if (!path)
        refuse_to_run(machine_is_mac() ? "macOS has no perf; Instruments' Time Profiler, or "
                                         "`sample PID`, shows where the time goes"
                                       : "perf is not installed; `make setup` installs it");
    return path;
}

struct recording {
    const char *perf;
    const char *data; // The path of perf's data.
    double most_bytes;
    FILE *errors; // perf's stderr.
};

static struct strings perf_command(const struct recording *recording, const char *arguments) {
    struct strings command = {0};
    const struct strings words = split_words(arguments);
    strings_add(&command, recording->perf);
    for (size_t i = 0; i < words.count; i++)
        strings_keep(&command, words.items[i]);
    strings_add(&command, recording->data);
    return command;
}

// perf attaches to the held process, so that the times of the program are its own and not perf's.
// It samples while its own child, cat, lives; and once cat echoes a byte, sampling has begun.
static void record(const struct recording *recording, struct program *program,
                   struct held_process held) {
    struct strings command = perf_command(recording, RECORD UNOBTRUSIVE " -o");
    const struct finished help =
        run_program((const char *[]){recording->perf, "record", "-h", NULL}, "");
    // Else perf notes where our libraries lay before the exec, and unwinds through the wrong libc.
    if (strstr(help.err, "--synth ") || strstr(help.out, "--synth "))
        strings_add(&command, "--synth=no");
    if (strstr(help.err, "--max-size ") || strstr(help.out, "--max-size "))
        strings_keep(&command, format_string("--max-size=%.0fB", recording->most_bytes));
    strings_keep(&command, format_string("--pid=%ld", (long)held.pid));
    strings_add(&command, "--");
    strings_add(&command, "cat");
    int to_cat[2], from_cat[2];
    private_pipe(to_cat);
    private_pipe(from_cat);
    char byte = '\n';
    const bool sent = write(to_cat[1], &byte, 1) == 1;
    const pid_t perf =
        start_perf(&command, (struct streams){to_cat[0], from_cat[1], fileno(recording->errors)});
    close(to_cat[0]);
    close(from_cat[1]);
    if (!sent || read(from_cat[0], &byte, 1) != 1 || byte != '\n') {
        close(to_cat[1]);
        wait_child(perf, INFINITY, NULL);
        refuse_to_run(explain_failure(recording->errors));
    }
    run_to_end(program, held);
    close(to_cat[1]);
    wait_child(perf, INFINITY, NULL);
    close(from_cat[0]);
}

// perf prints 2,000 long lines for each second of the program, so they are read one at a time.
static bool read_script(const struct recording *recording, struct profile *profile) {
    const struct strings command =
        perf_command(recording, "script -F " SCRIPT_FIELDS " --show-mmap-events --no-inline -i");
    int ends[2];
    private_pipe(ends);
    const pid_t perf =
        start_perf(&command, (struct streams){NO_STREAM, ends[1], fileno(recording->errors)});
    close(ends[1]);
    struct line_reader reader = {.file = fdopen(ends[0], "r"), .limit = 1 << 20};
    if (!reader.file)
        fail(STATUS_FAILED, "cannot read from perf: %s; close other programs", strerror(errno));
    while (next_line(&reader))
        profile_add_line(profile, reader.line.chars);
    fclose(reader.file);
    return wait_child(perf, INFINITY, NULL).status == 0 || profile->samples > 0;
}

// An older perf leaves Rust's newer names, which start with _R, as the linker has them.
static void demangle(struct profile *profile) {
    struct text mangled = {0};
    for (size_t i = 0; i < profile->symbols.count; i++)
        if (starts_with(profile->symbols.items[i].name, "_R"))
            text_printf(&mangled, "%s\n", profile->symbols.items[i].name);
    if (mangled.length == 0)
        return;
    const struct strings names =
        split_lines(run_program((const char *[]){"c++filt", "-i", NULL}, mangled.chars).out);
    for (size_t i = 0, next = 0; i < profile->symbols.count && next < names.count; i++)
        if (starts_with(profile->symbols.items[i].name, "_R"))
            profile->symbols.items[i].name = names.items[next++];
}

struct profile perf_sample(struct program *program) {
    const struct held_process held = hold_program(program->command);
    const char *const perf = find_perf();
    // perf inherits the open file, which has no name. The program, forked before, does not.
    FILE *const errors = temporary_file(), *const data = temporary_file();
    // At its limit perf stops, and the program goes on. The limit is half of the room, as perf then
    // still writes out what it holds for each CPU.
    const struct recording recording = {perf, format_string("/dev/fd/%d", fileno(data)),
                                        floor(temporary_room() / 2), errors};
    record(&recording, program, held);
    if ((double)lseek(fileno(data), 0, SEEK_END) >= recording.most_bytes)
        print_paragraph(stderr, "warning: ",
                        "perf's data reached its limit of %s in TMPDIR, so the samples are of the "
                        "start of the run. Give the program less to do.",
                        format_bytes(recording.most_bytes).text);
    struct profile profile = {0};
    if (read_script(&recording, &profile))
        fclose(errors);
    else
        complain("%s", explain_failure(errors));
    fclose(data);
    demangle(&profile);
    note_command(program, "perf " RECORD " --", program->command);
    note_command(program, "perf script -F " SCRIPT_FIELDS, NULL);
    return profile;
}
