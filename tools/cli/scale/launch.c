#include "cli/scale/launch.h"

#include "base/cores.h"
#include "base/temporary.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

const char *launcher_name(enum launcher_kind kind) {
    static const char *const names[LAUNCHER_COUNT] = {"local", "srun", "mpiexec"};
    return names[kind];
}

// Such as `16(x3),8`, for three nodes of 16 and one of 8.
static size_t allocated_cpus(const char *list) {
    size_t cpus = 0;
    for (char *end; *list; list = end + strspn(end, "),")) {
        const size_t each = strtoul(list, &end, 10);
        if (end == list)
            break;
        cpus += each * (starts_with(end, "(x") ? strtoul(end + 2, &end, 10) : 1);
    }
    return cpus;
}

// Outside a job, those of the partition that srun will use. A line is `NAME* 0/2/0/2`.
static size_t slurm_cpus(void) {
    const char *const allocated = getenv("SLURM_JOB_CPUS_PER_NODE"), *const named =
                                                                         getenv("SLURM_PARTITION");
    if (allocated && getenv("SLURM_JOB_ID"))
        return allocated_cpus(allocated);
    struct finished sinfo = run_program((const char *[]){"sinfo", "-h", "-o", "%P %C", NULL}, "");
    if (!sinfo.succeeded)
        fail(STATUS_FAILED,
             "Slurm does not answer (%.*s); run this on a cluster, or leave out --launcher",
             (int)strcspn(sinfo.err, "\n"), sinfo.err);
    struct strings words = split_words(sinfo.out);
    size_t cpus = 0;
    for (size_t i = 0; i + 1 < words.count; i += 2) {
        const bool usual = ends_with(words.items[i], "*");
        words.items[i][strcspn(words.items[i], "*")] = '\0';
        if (named ? same(words.items[i], named) : usual)
            cpus += strtoul(base_name(words.items[i + 1]), NULL, 10);
    }
    strings_free(&words);
    finished_free(&sinfo);
    return cpus;
}

struct launcher launcher_open(enum launcher_kind kind) {
    const struct cpu_places places = allowed_places();
    struct launcher launcher = {
        kind, places.cores ? places.cores : (size_t)sysconf(_SC_NPROCESSORS_ONLN), MPI_OTHER};
    free(places.items);
    if (kind == LAUNCHER_LOCAL)
        return launcher;
    char *const path = find_program(launcher_name(kind));
    if (!path)
        fail(STATUS_FAILED,
             "%s is not installed; %s, or leave out --launcher to run the ranks on this machine",
             launcher_name(kind),
             kind == LAUNCHER_SRUN ? "run this on a Slurm cluster"
                                   : "install it (Debian: sudo apt-get install mpich)");
    free(path);
    if (kind == LAUNCHER_SRUN) {
        launcher.cpus = slurm_cpus();
    } else {
        struct finished version = run_program((const char *[]){"mpiexec", "--version", NULL}, "");
        if (strstr(version.out, "HYDRA"))
            launcher.mpi = MPI_MPICH;
        else if (strstr(version.out, "(Open MPI)") || strstr(version.out, "(OpenRTE)"))
            launcher.mpi = MPI_OPEN;
        finished_free(&version);
    }
    return launcher;
}

// The other ranks must outlive one that dies, or it could not be told from them. mpiexec would end
// them, so there a shell stands between it and each rank.
static struct strings launcher_words(const struct launcher *launcher, size_t ranks) {
    struct text words = {0};
    const bool overcommit = launcher->cpus && ranks > launcher->cpus;
    // Left to ask for its own CPUs, `srun --overcommit` asks for one.
    if (launcher->kind == LAUNCHER_SRUN && overcommit && !getenv("SLURM_JOB_ID"))
        text_printf(&words, "salloc --quiet --ntasks=%zu ", launcher->cpus);
    if (launcher->kind == LAUNCHER_SRUN)
        text_printf(&words, "srun -n %zu --kill-on-bad-exit=0%s", ranks,
                    overcommit ? " --overcommit" : "");
    // The shell that `srun --pty bash` opens is a step that holds all of the job's CPUs. Ours must
    // share them, or it waits for ever, and must not inherit that step's CPUs for each task.
    if (launcher->kind == LAUNCHER_SRUN && getenv("SLURM_STEP_ID"))
        text_printf(&words, " --overlap --cpus-per-task=1 --cpu-bind=quiet,threads");
    // Each make rejects the others' flags.
    static const char *const own_flags[] = {
        [MPI_OTHER] = "", [MPI_MPICH] = "-bind-to core", [MPI_OPEN] = "--oversubscribe"};
    if (launcher->kind == LAUNCHER_MPIEXEC)
        text_printf(&words, "mpiexec -n %zu %s sh -c", ranks, own_flags[launcher->mpi]);
    char *const line = text_take(&words);
    struct strings split = split_words(line);
    free(line);
    if (launcher->kind == LAUNCHER_MPIEXEC)
        strings_add(&split, "\"$0\" \"$@\" || echo \"exit status $?\" >&2");
    return split;
}

struct running_job {
    FILE *out, *err;
    pid_t *children; // 0 once it has ended.
    size_t count;
    bool local;
};

static void start(struct running_job *job, const struct strings *words, int cpu) {
    const pid_t parent = getpid(), child = fork();
    if (child < 0)
        fail(STATUS_FAILED, "cannot start a rank: %s; ask for fewer", strerror(errno));
    job->children[job->count++] = child;
    if (child > 0)
        return;
    end_with_parent(parent, SIGKILL);
#ifdef __linux__
    if (!job->local) // A launcher must live to give its allocation back.
        prctl(PR_SET_PDEATHSIG, SIGHUP);
#endif
    if (cpu >= 0)
        pin_to(cpu);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(fileno(job->out), STDOUT_FILENO);
    dup2(fileno(job->err), STDERR_FILENO);
    execvp(words->items[0], words->items);
    fprintf(stderr, "cannot run %s: %s\n", words->items[0], strerror(errno));
    _exit(127);
}

// Returns how many are still running.
static size_t reap(struct running_job *job, bool *succeeded) {
    size_t running = 0;
    for (size_t i = 0; i < job->count; i++) {
        int status = 0;
        if (job->children[i] && waitpid(job->children[i], &status, WNOHANG) != 0) {
            job->children[i] = 0;
            *succeeded &= status == 0;
            if (job->local && WIFSIGNALED(status))
                dprintf(fileno(job->err), "rank %zu: %s\n", i, strsignal(WTERMSIG(status)));
        }
        running += job->children[i] != 0;
    }
    return running;
}

// It counts ticks instead of reading a clock, so that Ctrl-Z or a closed lid is not a hang.
static bool await(struct running_job *job, double seconds) {
    enum { TICKS_A_SECOND = 100, GRACE_TICKS = 1000, HANGUP_TICKS = 500, NOTICE_TICKS = 3000 };
    bool succeeded = true, spoken = false;
    size_t deadline = (size_t)(seconds * TICKS_A_SECOND);
    for (size_t tick = 0; reap(job, &succeeded) > 0; tick++) {
        struct stat written;
        if (!spoken && tick < deadline && fstat(fileno(job->out), &written) == 0 &&
            written.st_size > 0) {
            spoken = true;
            deadline = 10 * tick + GRACE_TICKS;
        }
        if (!spoken && tick == NOTICE_TICKS && !job->local)
            complain("no result after 30 s: the job may be in a queue. It gets %.0f s", seconds);
        if (tick == deadline && spoken)
            dprintf(fileno(job->err), "ended for taking over ten times as long as the first\n");
        else if (tick == deadline)
            dprintf(fileno(job->err), "ended after %.0f s; --deadline SECONDS gives it longer\n",
                    seconds);
        for (size_t i = 0; i < job->count; i++)
            if (job->children[i] && (tick == deadline || tick == deadline + HANGUP_TICKS))
                kill(job->children[i], job->local || tick > deadline ? SIGKILL : SIGHUP);
        poll(NULL, 0, 1000 / TICKS_A_SECOND);
    }
    return succeeded;
}

static FILE *shared_file(void) {
    FILE *const file = temporary_file();
    if (fcntl(fileno(file), F_SETFL, O_APPEND) != 0)
        fail(STATUS_FAILED, "cannot append to a temporary file: %s; set TMPDIR to another folder",
             strerror(errno));
    return file;
}

struct finished launch(const struct launcher *launcher, size_t ranks, double seconds,
                       const struct strings *command) {
    struct running_job job = {shared_file(), shared_file(), NEW(pid_t, ranks), 0,
                              launcher->kind == LAUNCHER_LOCAL};
    const struct cpu_places places = allowed_places();
    signal(SIGCHLD, SIG_DFL); // An inherited SIG_IGN would discard the ranks' statuses.
    fflush(NULL);
    for (size_t rank = 0; rank < (job.local ? ranks : 1); rank++) {
        struct strings words = launcher_words(launcher, ranks);
        // Before the command's own, so that a --rank among those wins.
        for (size_t i = 0; i < command->count; i++) {
            strings_add(&words, command->items[i]);
            if (i == 0 && job.local)
                strings_keep(&words, format_string("--rank=%zu/%zu", rank, ranks));
        }
        strings_keep(&words, NULL);
        start(&job, &words, job.local && places.count ? places.items[rank % places.count].cpu : -1);
        strings_free(&words);
    }
    const bool succeeded = await(&job, seconds);
    free(places.items);
    free(job.children);
    return (struct finished){succeeded, read_and_close(job.out), read_and_close(job.err), -1};
}
