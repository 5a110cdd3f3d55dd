#include "profile/program.h"

#include "base/files.h"
#include "base/gauge.h"
#include "base/process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static volatile sig_atomic_t interrupted, running_pid;

void private_pipe(int ends[2]) {
    if (pipe(ends) != 0)
        fail(STATUS_FAILED, "cannot make a pipe: %s; close other programs", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

static _Noreturn void become(char *const *command) {
    execvp(command[0], command);
    complain("cannot run %s: %s", command[0], strerror(errno));
    _exit(127);
}

struct program program_hold(char *const *command) {
    char *const path = find_program(command[0]);
    if (!path && file_exists(command[0]) && !strchr(command[0], '/'))
        fail(STATUS_USAGE, "no program '%s' is on PATH; for the one here, write ./%s", command[0],
             command[0]);
    if (!path)
        fail(STATUS_USAGE, "cannot run '%s': %s", command[0],
             file_exists(command[0]) ? "it is not a program; compile it, or chmod +x a script"
                                     : "there is no such program; check its name, or build it");
    free(path);
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1); // A process whose parent ends becomes our child.
#endif
    int gate[2];
    private_pipe(gate);
    const pid_t child = fork_child(0);
    if (child == 0) {
        close(gate[1]);
        char go;
        if (read(gate[0], &go, 1) != 1)
            _exit(STATUS_FAILED);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        become(command);
    }
    close(gate[0]);
    return (struct program){.command = command, .pid = child, .gate = gate[1]};
}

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
void program_run(struct program *program) {
    running_pid = program->pid;
    const struct sigaction noting = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    struct sigaction on_interrupt, on_terminate;
    sigaction(SIGINT, &noting, &on_interrupt);
    sigaction(SIGTERM, &noting, &on_terminate);
    const double start = now_ns();
    struct rusage usage = {0};
    pid_t ended = write(program->gate, "", 1) == 1 ? 0 : -1;
    while (ended >= 0 && ended != program->pid)
        ended = wait4(-1, &program->status, 0, &usage);
    if (ended < 0)
        fail(STATUS_FAILED, "cannot run %s: %s", program->command[0], strerror(errno));
    // Of our children, perf alone is in another process group.
    while ((ended = waitpid(0, NULL, WNOHANG)) > 0)
        continue;
    program->left_children = ended == 0;
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    close(program->gate);
    program->wall_seconds = (now_ns() - start) / 1e9;
    program->user_seconds = seconds_of(usage.ru_utime);
    program->kernel_seconds = seconds_of(usage.ru_stime);
    program->page_faults = usage.ru_minflt + usage.ru_majflt;
    program->interrupted = interrupted;
}

pid_t start_helper(const struct strings *command, int in, int out, int err) {
    const pid_t parent = getpid(), child = fork_child(0);
    if (child > 0) {
        setpgid(child, child); // Here too, as either of us may run first.
        return child;
    }
    end_with_parent(parent, SIGKILL);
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
