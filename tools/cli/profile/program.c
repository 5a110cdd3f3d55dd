#include "cli/profile/program.h"

#include "common/files.h"
#include "common/gauge.h"
#include "common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// A process that outlives us by a moment clears up, so even SIGKILL leaves nothing behind. It reads
// the process group of each rerun from this pipe, and 0 when that has been stopped.
static int janitor = -1;
static pid_t janitor_pid, rerun_group;
static volatile sig_atomic_t interrupted;

void private_pipe(int ends[2]) {
    if (pipe(ends) != 0)
        fail(STATUS_FAILED, "cannot make a pipe: %s; close other programs", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

static _Noreturn void clear_up_after(int parent, const char *folder) {
    setsid();
    pid_t group = 0;
    while (read(parent, &group, sizeof group) > 0)
        continue;
    if (group > 0)
        kill(-group, SIGKILL);
    execlp("rm", "rm", "-rf", "--", folder, (char *)NULL);
    execl("/bin/rm", "rm", "-rf", "--", folder, (char *)NULL);
    _exit(STATUS_FAILED);
}

static void await_janitor(void) {
    close(janitor);
    waitpid(janitor_pid, NULL, 0);
}

static const char *make_scratch(void) {
    const char *const base = getenv("TMPDIR");
    static char *folder;
    folder = format_string("%s/lab-profile-XXXXXX", base && *base == '/' ? base : "/tmp");
    if (!mkdtemp(folder))
        fail(STATUS_FAILED,
             "cannot make the folder %s: %s; set TMPDIR to one that you can write to", folder,
             strerror(errno));
    int ends[2];
    private_pipe(ends);
    if ((janitor_pid = fork_or_fail()) == 0) {
        close(ends[1]);
        clear_up_after(ends[0], folder);
    }
    close(ends[0]);
    janitor = ends[1];
    atexit(await_janitor);
    return folder;
}

struct program program_make(char *const *command) {
    char *const path = find_program(command[0]);
    if (!path && file_exists(command[0]) && !strchr(command[0], '/'))
        fail(STATUS_USAGE, "no program '%s' is on PATH; for the one here, write ./%s", command[0],
             command[0]);
    if (!path)
        fail(STATUS_USAGE, "cannot run '%s': %s", command[0],
             file_exists(command[0]) ? "it is not a program; compile it, or chmod +x a script"
                                     : "there is no such program; check its name, or build it");
    free(path);
    struct stat input;
    const bool is_file = fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
    return (struct program){.command = command,
                            .scratch = make_scratch(),
                            .input_start = is_file ? lseek(STDIN_FILENO, 0, SEEK_CUR) : -1};
}

static int open_input_copy(const struct program *program, int flags) {
    char *const path = format_string("%s/stdin", program->scratch);
    const int file = open(path, flags | O_CLOEXEC, 0600);
    free(path);
    return file;
}

// Passes our stdin on, and keeps its first GiB. Returns the descriptor for the program to read.
static int relay_input(struct program *program) {
    int ends[2];
    private_pipe(ends);
    const pid_t parent = getpid();
    if ((program->relay = fork_or_fail()) == 0) {
        die_with_parent(parent);
        close(ends[0]);
        close(janitor);
        const int copy = open_input_copy(program, O_WRONLY | O_CREAT);
        static char block[1 << 16];
        for (ssize_t got, room = 1 << 30; (got = read(STDIN_FILENO, block, sizeof block)) > 0;) {
            room = room > 0 && write(copy, block, (size_t)got) == got ? room - got : 0;
            if (write(ends[1], block, (size_t)got) != got)
                break;
        }
        _exit(STATUS_OK);
    }
    close(ends[1]);
    return ends[0];
}

static _Noreturn void become(char *const *command) {
    execvp(command[0], command);
    complain("cannot run %s: %s", command[0], strerror(errno));
    _exit(127);
}

void program_hold(struct program *program) {
    struct stat status;
    const bool piped =
        fstat(STDIN_FILENO, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    const int input = piped ? relay_input(program) : STDIN_FILENO;
    int gate[2];
    private_pipe(gate);
    const pid_t parent = getpid();
    if ((program->pid = fork_or_fail()) == 0) {
        die_with_parent(parent);
        close(gate[1]);
        char go;
        if (read(gate[0], &go, 1) != 1)
            _exit(STATUS_FAILED);
        dup2(input, STDIN_FILENO);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        become(program->command);
    }
    if (piped)
        close(input);
    close(gate[0]);
    program->gate = gate[1];
}

static void note_interrupt(int number) {
    interrupted = number;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// Ctrl-C reaches the program too and ends it, and what was sampled until then is still shown.
void program_run(struct program *program) {
    struct sigaction before;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
              &before);
    const double start = now_ns();
    const off_t logged = lseek(STDERR_FILENO, 0, SEEK_CUR);
    struct rusage usage = {0};
    if (write(program->gate, "", 1) != 1 || wait4(program->pid, &program->status, 0, &usage) < 0)
        fail(STATUS_FAILED, "cannot run %s: %s", program->command[0], strerror(errno));
    sigaction(SIGINT, &before, NULL);
    close(program->gate);
    program->wall_seconds = (now_ns() - start) / 1e9;
    program->user_seconds = seconds_of(usage.ru_utime);
    program->kernel_seconds = seconds_of(usage.ru_stime);
    // Writes are counted in blocks of 512 bytes, by whole pages. Its output may be going to a file.
    const off_t output = lseek(STDERR_FILENO, 0, SEEK_CUR) - logged;
    program->wrote_files = 512 * usage.ru_oublock > (output > 0 ? output + 8192 : 0);
    program->page_faults = usage.ru_minflt + usage.ru_majflt;
    program->interrupted = interrupted;
    if (program->relay > 0) {
        kill(program->relay, SIGKILL);
        waitpid(program->relay, NULL, 0);
    }
}

pid_t start_helper(const struct strings *command, int in, int out, int err) {
    const pid_t parent = getpid(), child = fork_or_fail();
    if (child > 0) {
        setpgid(child, child); // Here too, as either of us may run first.
        return child;
    }
    die_with_parent(parent);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    const int streams[] = {in, out, err}, null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int i = 0; i < 3; i++)
        dup2(streams[i] < 0 ? null : streams[i], i);
    char **const words = NEW(char *, command->count + 1);
    for (size_t i = 0; i < command->count; i++)
        words[i] = command->items[i];
    become(words);
}

static void tell_janitor(pid_t group) {
    rerun_group = group;
    if (write(janitor, &group, sizeof group) != sizeof group)
        complain("cannot arrange to clear up: %s", strerror(errno));
}

pid_t program_rerun(const struct program *program, const struct strings *tool) {
    struct strings command = {0};
    for (size_t i = 0; i < tool->count; i++)
        strings_add(&command, tool->items[i]);
    for (char *const *word = program->command; *word; word++)
        strings_add(&command, *word);
    const bool rewound =
        program->input_start >= 0 && lseek(STDIN_FILENO, program->input_start, SEEK_SET) >= 0;
    const int input = rewound ? dup(STDIN_FILENO) : open_input_copy(program, O_RDONLY);
    tell_janitor(start_helper(&command, input, -1, -1));
    if (input >= 0)
        close(input);
    strings_free(&command);
    return rerun_group;
}

void program_stop(void) {
    kill(-rerun_group, SIGKILL);
    waitpid(rerun_group, NULL, 0);
    tell_janitor(0);
}

char *shell_word(const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-+=/.,:@%";
    if (*word && !word[strspn(word, plain)])
        return copy_string(word);
    struct text quoted = {0};
    text_add(&quoted, "'", 1);
    for (; *word; word++)
        text_add(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    text_add(&quoted, "'", 1);
    return text_take(&quoted);
}

void program_note_command(struct program *program, const char *words, bool and_command) {
    struct text line = {0};
    text_printf(&line, "%s", words);
    for (char *const *word = program->command; and_command && *word; word++) {
        char *const quoted = shell_word(*word);
        text_printf(&line, " %s", quoted);
        free(quoted);
    }
    if (!strings_has(&program->commands, line.chars))
        strings_add(&program->commands, line.chars);
    free(text_take(&line));
}
