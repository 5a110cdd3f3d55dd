#include "common/process.h"

#include "common/files.h"
#include "common/machine.h"
#include "common/temporary.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static struct strings path_folders(void) {
    struct strings folders = {0};
    const char *const path = getenv("PATH");
    for (const char *at = path ? path : ""; *at; at += *at == ':') {
        const size_t length = strcspn(at, ":");
        strings_keep(&folders, length ? copy_span(at, length) : copy_string("."));
        at += length;
    }
    return folders;
}

// Frees a path that cannot be run.
static char *if_runnable(char *path) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

char *find_program(const char *name) {
    if (strchr(name, '/'))
        return if_runnable(copy_string(name));
    struct strings folders = path_folders();
    char *path = NULL;
    for (size_t i = 0; i < folders.count && !path; i++)
        path = if_runnable(format_string("%s/%s", folders.items[i], name));
    strings_free(&folders);
    return path;
}

char *find_newest_numbered(const char *name) {
    struct strings folders = path_folders();
    char *best = NULL;
    long highest = 0;
    for (size_t i = 0; i < folders.count; i++) {
        struct strings files = list_folder(folders.items[i]);
        for (size_t j = 0; j < files.count; j++) {
            const char *const file = files.items[j];
            if (!starts_with(file, name) || file[strlen(name)] != '-')
                continue;
            char *end;
            const long number = strtol(file + strlen(name) + 1, &end, 10);
            char *const path = *end || number <= highest
                                   ? NULL
                                   : if_runnable(format_string("%s/%s", folders.items[i], file));
            if (path) {
                free(best);
                best = path;
                highest = number;
            }
        }
        strings_free(&files);
    }
    strings_free(&folders);
    return best;
}

char *find_brewed(const char *formula, const char *name) {
    const char *const chosen = getenv("HOMEBREW_PREFIX"), *const root = getenv("LAB_SYSROOT");
    char *path =
        chosen ? if_runnable(format_string("%s/opt/%s/bin/%s", chosen, formula, name)) : NULL;
    static const char *const usual[] = {"/opt/homebrew", "/usr/local",
                                        "/home/linuxbrew/.linuxbrew"};
    for (size_t i = 0; i < COUNT_OF(usual) && !path; i++)
        path = if_runnable(
            format_string("%s%s/opt/%s/bin/%s", root ? root : "", usual[i], formula, name));
    return path;
}

char *perf_behind_wrapper(void) {
    const char *const root = getenv("LAB_SYSROOT");
    struct strings kernels = system_folder("/usr/lib/linux-tools");
    char *found = NULL;
    for (size_t i = kernels.count; i-- > 0 && !found;) {
        char *const path =
            format_string("%s/usr/lib/linux-tools/%s/perf", root ? root : "", kernels.items[i]);
        found = find_program(path);
        free(path);
    }
    strings_free(&kernels);
    return found;
}

const char *valgrind_remedy(void) {
    return machine_is_mac()
               ? "It does not run on a current Mac; docs/macos.md has two other ways to count."
               : "`make setup` installs it.";
}

char *read_and_close(FILE *file) {
    struct text text = {0};
    char block[4096];
    if (fseek(file, 0, SEEK_SET) == 0)
        for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;)
            text_add(&text, block, got);
    fclose(file);
    return text_take(&text);
}

pid_t fork_or_fail(void) {
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0)
        fail(STATUS_FAILED, "cannot start a process: %s; close other programs", strerror(errno));
    return child;
}

void die_with_parent(pid_t parent) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent)
        _exit(STATUS_FAILED);
}

// Without `streams` the program has ours, and our locale.
static pid_t start(const char *const *command, FILE *const *streams) {
    const pid_t parent = getpid(), child = fork_or_fail();
    if (child > 0)
        return child;
    die_with_parent(parent);
    for (int i = 0; streams && i < 3; i++)
        dup2(fileno(streams[i]), i);
    if (streams)
        setenv("LC_ALL", "C", 1);
    execvp(command[0], (char *const *)command);
    fprintf(stderr, "cannot run %s: %s\n", command[0], strerror(errno));
    _exit(127);
}

// Files without names carry the streams: they cannot fill up as pipes do, or outlive us.
static struct finished run(const char *const *command, const char *input, void (*tick)(void)) {
    FILE *const streams[3] = {temporary_file(), temporary_file(), temporary_file()};
    if (fputs(input, streams[0]) == EOF || fflush(streams[0]) != 0 ||
        fseek(streams[0], 0, SEEK_SET) != 0)
        fail(STATUS_FAILED, "cannot write a temporary file: %s; make room in %s, or set TMPDIR",
             strerror(errno), temporary_folder());
    const pid_t child = start(command, streams);
    int status = -1;
    while (waitpid(child, &status, tick ? WNOHANG : 0) == 0 && tick) {
        tick();
        poll(NULL, 0, 20);
    }
    fclose(streams[0]);
    return (struct finished){status == 0, read_and_close(streams[1]), read_and_close(streams[2]),
                             WIFEXITED(status) ? WEXITSTATUS(status) : -1};
}

struct finished run_program(const char *const *command, const char *input) {
    return run(command, input, NULL);
}

struct finished run_watched(const char *const *command, void (*tick)(void)) {
    return run(command, "", tick);
}

int run_attached(const char *const *command) {
    int status = -1;
    waitpid(start(command, NULL), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void finished_free(struct finished *finished) {
    free(finished->out);
    free(finished->err);
}
