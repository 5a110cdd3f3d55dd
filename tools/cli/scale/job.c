#include "cli/scale/job.h"

#include "common/cores.h"
#include "common/run_report.h"
#include "common/temporary.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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

// Those of the present job, or else of the partition that srun will use. A line of sinfo's is
// `NAME* 0/2/0/2`, where a star marks the default partition and the last number is all its CPUs.
static size_t slurm_cpus(void) {
    const char *const allocated = getenv("SLURM_JOB_CPUS_PER_NODE");
    const char *const named = getenv("SLURM_PARTITION");
    if (allocated && getenv("SLURM_JOB_ID"))
        return allocated_cpus(allocated);
    const struct finished sinfo =
        run_program((const char *[]){"sinfo", "-h", "-o", "%P %C", NULL}, "");
    if (!sinfo.succeeded)
        fail(STATUS_FAILED,
             "Slurm does not answer (%.*s); run this on a cluster, or leave out --launcher",
             (int)strcspn(sinfo.err, "\n"), sinfo.err);
    const struct strings words = split_words(sinfo.out);
    size_t cpus = 0;
    for (size_t i = 0; i + 1 < words.count; i += 2) {
        const bool is_default = ends_with(words.items[i], "*");
        words.items[i][strcspn(words.items[i], "*")] = '\0';
        if (named ? same(words.items[i], named) : is_default)
            cpus += strtoul(base_name(words.items[i + 1]), NULL, 10);
    }
    return cpus;
}

struct launcher launcher_open(enum launcher_kind kind) {
    const struct cpu_places places = allowed_places();
    struct launcher launcher = {
        kind, places.cores ? places.cores : (size_t)sysconf(_SC_NPROCESSORS_ONLN), MPI_OTHER};
    if (kind == LAUNCHER_LOCAL)
        return launcher;
    if (!find_program(launcher_name(kind)))
        fail(STATUS_FAILED,
             "%s is not installed; %s, or leave out --launcher to run the ranks on this machine",
             launcher_name(kind),
             kind == LAUNCHER_SRUN ? "run this on a Slurm cluster"
                                   : "install it (Debian: sudo apt-get install mpich)");
    if (kind == LAUNCHER_SRUN) {
        launcher.cpus = slurm_cpus();
    } else {
        const struct finished version =
            run_program((const char *[]){"mpiexec", "--version", NULL}, "");
        if (strstr(version.out, "HYDRA"))
            launcher.mpi = MPI_MPICH;
        else if (strstr(version.out, "(Open MPI)") || strstr(version.out, "(OpenRTE)"))
            launcher.mpi = MPI_OPEN;
    }
    return launcher;
}

// What goes before the command. The other ranks must outlive one that dies, or we could not tell
// which one it was. mpiexec would end them all, so there each rank runs in a shell that succeeds.
static struct strings launcher_words(const struct launcher *launcher, size_t ranks) {
    struct text words = {0};
    const bool overcommit = launcher->cpus && ranks > launcher->cpus;
    // Outside a job, `srun --overcommit` would allocate only one CPU.
    if (launcher->kind == LAUNCHER_SRUN && overcommit && !getenv("SLURM_JOB_ID"))
        text_printf(&words, "salloc --quiet --ntasks=%zu ", launcher->cpus);
    if (launcher->kind == LAUNCHER_SRUN)
        text_printf(&words, "srun -n %zu --kill-on-bad-exit=0%s", ranks,
                    overcommit ? " --overcommit" : "");
    // The shell that `srun --pty bash` opens is a step that holds all of the job's CPUs. Ours must
    // share them, or it waits for ever, and must not inherit that step's CPUs for each task.
    if (launcher->kind == LAUNCHER_SRUN && getenv("SLURM_STEP_ID"))
        text_printf(&words, " --overlap --cpus-per-task=1 --cpu-bind=quiet,threads");
    // Each MPI library rejects the others' flags.
    static const char *const own_flags[] = {
        [MPI_OTHER] = "", [MPI_MPICH] = "-bind-to core", [MPI_OPEN] = "--oversubscribe"};
    if (launcher->kind == LAUNCHER_MPIEXEC)
        text_printf(&words, "mpiexec -n %zu %s sh -c", ranks, own_flags[launcher->mpi]);
    struct strings split = split_words(text_take(&words));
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

// `cpu` is where to pin it, or -1.
static void start(struct running_job *job, const struct strings *words, int cpu) {
    // A launcher gets a signal that it can catch, as it must give its allocation back.
    const pid_t child = fork_child(job->local ? SIGKILL : SIGHUP);
    if (child == 0) {
        if (cpu >= 0)
            pin_to(cpu);
        exec_command(command_of(words),
                     (struct streams){NO_STREAM, fileno(job->out), fileno(job->err)});
    }
    job->children[job->count++] = child;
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

// wait_child, for several children and with a deadline that moves. Returns whether all succeeded.
// It counts ticks instead of reading a clock, so that Ctrl-Z or a closed lid is not a hang.
static bool wait_job(struct running_job *job, double seconds) {
    enum { TICKS_A_SECOND = 100, GRACE_TICKS = 1000, HANGUP_TICKS = 500, NOTICE_TICKS = 3000 };
    bool succeeded = true, has_result = false;
    size_t deadline = (size_t)(seconds * TICKS_A_SECOND);
    for (size_t tick = 0; reap(job, &succeeded) > 0; tick++) {
        struct stat written;
        if (!has_result && tick < deadline && fstat(fileno(job->out), &written) == 0 &&
            written.st_size > 0) {
            has_result = true;
            deadline = 10 * tick + GRACE_TICKS;
        }
        if (!has_result && tick == NOTICE_TICKS && !job->local)
            complain("no result after 30 s: the job may be in a queue. It gets %.0f s", seconds);
        if (tick == deadline && has_result)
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

// Every write goes to its end, so that no rank overwrites another's.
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
    for (size_t rank = 0; rank < (job.local ? ranks : 1); rank++) {
        struct strings words = launcher_words(launcher, ranks);
        // Our --rank goes before the command's own arguments, so that a --rank among those wins.
        for (size_t i = 0; i < command->count; i++) {
            strings_add(&words, command->items[i]);
            if (i == 0 && job.local)
                strings_keep(&words, format_string("--rank=%zu/%zu", rank, ranks));
        }
        start(&job, &words, job.local && places.count ? places.items[rank % places.count].cpu : -1);
    }
    const bool succeeded = wait_job(&job, seconds);
    return (struct finished){succeeded, read_and_close(job.out), read_and_close(job.err), -1};
}

// The first two different lines that the job printed, in brackets. Every rank may print the same.
static const char *quote_messages(const struct finished *job) {
    const struct strings lines = split_lines(format_string("%s\n%s", job->err, job->out));
    struct strings quoted = {0};
    for (size_t i = 0; i < lines.count && quoted.count < 2; i++) {
        const char *const line = trim(lines.items[i]);
        char *const start = format_string("%.300s", line);
        if (*line && *line != '=' && !strstr(line, RANK_RECORD) && !strstr(line, "warning:") &&
            !starts_with(line, "srun: job ") && !strings_has(&quoted, start))
            strings_keep(&quoted, start);
    }
    return quoted.count ? format_string(" (%s)", strings_join(&quoted, " / ")) : "";
}

// `received` counts each rank's reports. `misnumbered` says that some report gave another number of
// ranks than the job has.
static bool check_job(const struct finished *job, const size_t *received, size_t ranks,
                      bool misnumbered, const char **error) {
    struct text cause = {0};
    size_t missing = 0;
    for (size_t rank = 0; rank < ranks; rank++) {
        misnumbered |= received[rank] > 1;
        if (received[rank] == 0 && ++missing <= 20)
            text_printf(&cause, "%s rank %zu", missing > 1 ? "," : "no result from", rank);
    }
    if (missing > 20)
        text_printf(&cause, " or %zu more", missing - 20);
    if (misnumbered)
        text_printf(&cause, "%sthe launcher did not number the ranks from 0 to %zu",
                    missing ? ", as " : "", ranks - 1);
    else if (!missing && !job->succeeded)
        text_printf(&cause, "every rank gave a result, but the job failed");
    return cause.length == 0 || set_error(error, "%s%s", cause.chars, quote_messages(job));
}

// A host's time is that of its slowest rank. But two ranks on one core may run one after the other,
// and each would seem quick on its own. There the time runs from the first start to the last end.
static void add_host(struct job_figures *figures, const struct rank_report *reports, size_t ranks,
                     const char *host) {
    struct cpu_list cores = {0};
    struct strings bindings = {0};
    double slowest = 0, first = INFINITY, last = -INFINITY;
    bool pinned_together = false;
    for (const struct rank_report *one = reports; one < reports + ranks; one++) {
        if (!same(one->host, host))
            continue;
        slowest = fmax(slowest, one->seconds);
        first = fmin(first, one->start);
        last = fmax(last, one->start + one->seconds);
        const struct cpu_list own = cpu_list_parse(one->cores);
        for (size_t i = 0; i < own.count; i++)
            if (!cpu_list_has(&cores, own.items[i]))
                APPEND(int, &cores, own.items[i]);
        pinned_together |= own.count == 1 && strings_has(&bindings, one->cores);
        strings_add(&bindings, one->cores);
    }
    const bool oversubscribed =
        pinned_together || (cores.count > 0 && bindings.count > cores.count);
    figures->seconds =
        fmax(figures->seconds, oversubscribed || cores.count == 0 ? last - first : slowest);
    figures->cores += cores.count;
    figures->oversubscribed |= oversubscribed;
}

static struct job_figures combine(const struct rank_report *reports, size_t ranks) {
    struct job_figures figures = {0};
    struct strings hosts = {0};
    for (const struct rank_report *one = reports; one < reports + ranks; one++) {
        figures.checksum += one->checksum;
        figures.references += one->references / (double)ranks;
        figures.misses += one->misses / (double)ranks;
        if (!strings_has(&hosts, one->host)) {
            strings_add(&hosts, one->host);
            add_host(&figures, reports, ranks, one->host);
        }
    }
    return figures;
}

struct job_figures no_figures(void) {
    return (struct job_figures){.seconds = NAN, .checksum = NAN, .references = NAN, .misses = NAN};
}

bool gather(const struct finished *job, size_t ranks, struct job_figures *figures,
            const char **error) {
    struct rank_report *const reports = NEW(struct rank_report, ranks);
    size_t *const received = NEW(size_t, ranks);
    bool misnumbered = false;
    const struct strings lines = split_lines(job->out);
    for (size_t i = 0; i < lines.count; i++) {
        struct rank_report report;
        if (!rank_report_read(lines.items[i], &report))
            continue;
        misnumbered |= report.ranks != ranks;
        if (report.ranks == ranks) {
            reports[report.rank] = report;
            received[report.rank]++;
        }
    }
    const bool ok = check_job(job, received, ranks, misnumbered, error);
    *figures = ok ? combine(reports, ranks) : no_figures();
    return ok;
}
