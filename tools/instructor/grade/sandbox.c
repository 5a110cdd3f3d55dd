// Starts sandbox.sh as a user with no rights, and ends it when its time is up.
#include "instructor/grade/sandbox.h"

#include "base/files.h"
#include "base/gauge.h"
#include "base/process.h"
#include "base/temporary.h"

#include <fcntl.h>
#include <grp.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

// Linux puts no limit on root's processes, so root runs the sandbox as the user nobody.
enum { NOBODY_ID = 65534 };
// The statuses by which sandbox.sh says that the code does not build, or has filled the scratch
// space.
enum { STATUS_UNBUILT = 3, STATUS_FULL = 4 };
// The first run may have to build the tools and to probe the core.
enum { FIRST_RUN_SECONDS = 900 };

static char *stage_to_remove;
static volatile sig_atomic_t interrupted;

static void note_interruption(int number) {
    interrupted = number;
}

static void remove_stage(void) {
    if (!stage_to_remove)
        return;
    struct finished run = run_program((const char *[]){"rm", "-rf", stage_to_remove, NULL}, "");
    finished_free(&run);
    free(stage_to_remove);
    stage_to_remove = NULL;
}

// For a step that has failed. Its messages went to /tmp too, so they may be lost or misleading. A
// program that meets a full disk often deletes what it was writing, which frees a little.
static void require_room(void) {
    struct statvfs disk;
    if (statvfs("/tmp", &disk) == 0 && disk.f_blocks > 0 &&
        (double)disk.f_bavail * (double)disk.f_frsize < 4 << 20)
        fail(STATUS_FAILED,
             "/tmp is full; make room there and run this again, and it goes on from here");
}

static _Noreturn void become(const char *const *command, FILE *out, FILE *err, pid_t parent) {
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(fileno(out), STDOUT_FILENO);
    dup2(fileno(err), STDERR_FILENO);
    // The sandbox must inherit no other file that is open, such as one of a script that runs us.
    for (int file = STDERR_FILENO + 1; file < 1024; file++)
        close(file);
    if (chdir("/") == 0 && (geteuid() != 0 || (setgroups(0, NULL) == 0 && setgid(NOBODY_ID) == 0 &&
                                               setuid(NOBODY_ID) == 0))) {
        end_with_parent(parent, SIGKILL);
        execvp(command[0], (char *const *)command);
    }
    fprintf(stderr, "cannot start it: %s\n", strerror(errno));
    _exit(STATUS_FAILED);
}

static char *start_of(FILE *file) {
    enum { MOST_BYTES = 64 << 10 };
    char *const text = NEW(char, MOST_BYTES + 1);
    rewind(file);
    text[fread(text, 1, MOST_BYTES, file)] = '\0';
    fclose(file);
    return text;
}

// Killing bwrap ends every process inside, as they are in a process namespace of its own.
static struct sandbox_run run_until(const char *const *command, size_t seconds) {
    FILE *const out = temporary_file(), *const err = temporary_file();
    fflush(NULL);
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        fail(STATUS_FAILED, "cannot start the sandbox: %s; close other programs", strerror(errno));
    if (child == 0)
        become(command, out, err, parent);
    const double deadline = now_ns() + 1e9 * (double)seconds;
    bool killed = false;
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (interrupted || now_ns() > deadline)
            killed = kill(child, SIGKILL) == 0;
        poll(NULL, 0, 50);
    }
    if (interrupted)
        fail(STATUS_FAILED, "interrupted; run it again, and it goes on from here");
    struct sandbox_run run = {SANDBOX_FINISHED, start_of(out), start_of(err)};
    if (status == 0)
        return run;
    require_room();
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    run.end = killed                                                     ? SANDBOX_TIMED_OUT
              : code == STATUS_FULL || strstr(run.err, strerror(ENOSPC)) ? SANDBOX_FULL
              : code == STATUS_UNBUILT                                   ? SANDBOX_UNBUILT
                                                                         : SANDBOX_FAILED;
    return run;
}

// `step` is one of sandbox.sh's.
static struct sandbox_run run_step(const struct sandbox *sandbox, const char *step, struct job job,
                                   size_t seconds) {
    char *const script =
        format_string("%s/course/tools/instructor/grade/sandbox.sh", sandbox->stage);
    char *const kib = format_string("%zu", sandbox->memory_bytes >> 10);
    const struct sandbox_run run = run_until((const char *[]){"bash", script, step, sandbox->stage,
                                                              kib, job.lab ? job.lab->name : NULL,
                                                              task_name(job.task), job.id, NULL},
                                             seconds);
    free(script);
    free(kib);
    return run;
}

static void copy_course(const char *stage, const char *class_folder, const char *roster) {
    char *const script = format_string("%s/tools/instructor/grade/sandbox.sh", course_root());
    struct finished copy = run_program(
        (const char *[]){"bash", script, "stage", stage, class_folder, roster, NULL}, "");
    if (!copy.succeeded) {
        require_room();
        fail(STATUS_FAILED, "cannot copy the course to %s: %s", stage, trim(copy.err));
    }
    finished_free(&copy);
    free(script);
}

struct sandbox sandbox_open(const char *class_folder, const char *roster, size_t seconds,
                            size_t memory_bytes) {
    char *const bwrap = find_program("bwrap");
    if (!bwrap)
        fail(STATUS_FAILED,
             "nothing was run: students' code runs only in a sandbox, which needs Linux and "
             "bubblewrap (Debian: sudo apt-get install bubblewrap)");
    free(bwrap);
    // Not $TMPDIR, which may lie in a folder that only root can enter.
    const struct sandbox sandbox = {copy_string("/tmp/lab-rerun.XXXXXX"), seconds, memory_bytes};
    if (!mkdtemp(sandbox.stage))
        fail(STATUS_FAILED, "cannot make a folder in /tmp: %s; make room there", strerror(errno));
    stage_to_remove = sandbox.stage;
    atexit(remove_stage);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART},
                  NULL);
    copy_course(sandbox.stage, class_folder, roster);
    const struct sandbox_run trial = run_step(&sandbox, "try", (struct job){0}, FIRST_RUN_SECONDS);
    if (trial.end != SANDBOX_FINISHED)
        fail(STATUS_FAILED,
             "nothing was run, as bubblewrap cannot make a sandbox here (%s); it takes version 0.8 "
             "and user namespaces, which containers often forbid",
             trim(trial.err));
    free(trial.out);
    free(trial.err);
    return sandbox;
}

void sandbox_close(struct sandbox *sandbox) {
    remove_stage();
    sandbox->stage = NULL;
}

static void place_sources(const char *stage, const struct sources *sources, bool remove) {
    for (size_t i = 0; i < sources->names.count; i++) {
        char *const path = format_string("%s/handed/%s", stage, sources->names.items[i]);
        const char *const text = sources->texts.items[i], *why = "its permissions cannot be set";
        if (remove)
            unlink(path);
        else if (!replace_file(path, text, strlen(text), &why) || chmod(path, 0644) != 0)
            fail(STATUS_FAILED, "cannot write %s: %s; make room in /tmp", path, why);
        free(path);
    }
}

struct sandbox_run sandbox_run(const struct sandbox *sandbox, struct job job) {
    if (!job.sources)
        return run_step(sandbox, "starter", job, FIRST_RUN_SECONDS);
    place_sources(sandbox->stage, job.sources, false);
    const struct sandbox_run run = run_step(sandbox, "student", job, sandbox->seconds);
    place_sources(sandbox->stage, job.sources, true);
    return run;
}
