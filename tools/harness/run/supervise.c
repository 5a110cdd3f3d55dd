// Runs a job in a child process, and watches it.
//
// A student's variant may be wrong, crash, hang, or damage the heap. None of that should cost the
// other variants their figures, or leave the student with a bare "Segmentation fault". So the
// program forks: the child calls the variants, and the parent only waits. If the child ends early,
// the parent finds on the board (board.c) which variant was running, notes its fault, and starts a
// new child without it. The parent never runs a variant, so every child starts from an undamaged
// copy.
//
// A fork has its parent's addresses, which makes it no new sample of layout. So in every round but
// the first, the child starts the binary anew (relaunch.c), and finds its job on the board.
#include "harness/run/supervise.h"

#include "base/cores.h"
#include "base/process.h"
#include "harness/data/workload.h"
#include "harness/report/progress.h"
#include "harness/run/call.h"
#include "harness/run/measure.h"
#include "harness/run/new_input.h"
#include "harness/run/relaunch.h"
#include "harness/run/small_sizes.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// All that the child does.
static void carry_out(const struct job *job) {
    if (!job->untimed && job->cpu >= 0 && job_threads(job) == 1)
        pin_to(job->cpu);
    if (job->round == 0)
        check_small_sizes(job);
    const struct lab_data *const data = workload_create(job);
    if (job->untimed)
        check_variants(job, data);
    else
        measure_round(job, data, &board->report);
    if (job->round == 0)
        check_new_inputs(job, data);
}

static _Noreturn void become_child(void) {
    const struct job job = board->job;
    board->began = true;
    fcntl(board->lifeline, F_SETFD, FD_CLOEXEC);
    ask_for_fast_core();
    end_forked_copies();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    // A student's printf must not land in the CSV, nor be lost in a crash.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    carry_out(&job);
    board->finished = true;
    _exit(STATUS_OK);
}

void resume_round(void) {
    rejoin_parent();
    board->report.fresh = true;
    become_child();
}

// How long one call may last. No lab's kernel takes a microsecond an element, even when each one
// misses every cache, nor 40 microseconds to fault a page in. A larger parameter may mean more
// work.
static double patience_seconds(const struct job *job) {
    if (board->activity != IN_VARIANT && board->activity != IN_RESET &&
        !(lab.own_code && board->activity == IN_FILL))
        return INFINITY;
    const struct lab_variant *const variant = &lab.variants[board->variant];
    const double more = variant->takes_parameter
                            ? (double)job->parameter / fmax((double)lab.parameter.preset, 1)
                            : 1;
    const double each = variant->enters_kernel ? 1e-4 : 1e-6 * fmax(more / 100, 1);
    return (lab.own_code ? 10 : 2) + each * workload_elements(board->n) +
           1e-8 * workload_bytes(board->n);
}

// Returns when the child has ended, which closes `lifeline`, or has been killed for hanging.
// It counts ticks instead of reading a clock, so that Ctrl-Z or a closed lid is not a hang.
static void watch(const struct job *job, pid_t child, int lifeline) {
    enum { TICK_MS = 250 };
    struct pollfd end = {.fd = lifeline, .events = POLLIN};
    siginfo_t ended = {0};
    double stuck = 0;
    for (size_t seen = 0; poll(&end, 1, TICK_MS) <= 0; seen = board->beginnings) {
        // A process that a variant forked may still hold the lifeline open.
        if (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid)
            return;
        progress_show("timing %s at n = %zu", lab.variants[board->variant].name, board->n);
        stuck = board->beginnings == seen ? stuck + TICK_MS / 1e3 : 0;
        if (stuck >= patience_seconds(job)) {
            board->fault = (struct fault){.kind = FAULT_HUNG, .seconds = stuck};
            kill(child, SIGKILL);
            return;
        }
    }
}

// Runs one child. The fault is FAULT_NONE if it finished, and the board says where it was if not.
static struct fault attempt(struct job job, const struct round_report *last) {
    job.untimed |= !job_has_variants(&job); // Those that are left are only checked.
    const int board_file = board_share();
    board->job = job;
    board->report = *last;
    board->report.fresh = false;
    fflush(NULL);
    const pid_t parent = getpid();
    int lifeline[2];
    const pid_t child = pipe(lifeline) == 0 ? fork() : -1;
    if (child < 0)
        fail(STATUS_FAILED, "cannot start a process: %s; close other programs", strerror(errno));
    if (child == 0) {
        end_with_parent(parent, SIGKILL);
        board->lifeline = lifeline[1];
        if (job.round > 0 && !job.only_forked)
            start_anew(board_file);
        become_child();
    }
    close(lifeline[1]);
    watch(&job, child, lifeline[0]);
    progress_clear();
    close(lifeline[0]);
    int status = 0;
    waitpid(child, &status, 0);
    struct fault fault = board->fault;
    if (fault.kind == FAULT_NONE && !board->finished)
        fault = WIFSIGNALED(status)
                    ? (struct fault){.kind = FAULT_CRASHED, .signal = WTERMSIG(status)}
                    : (struct fault){.kind = FAULT_EXITED};
    fault.n = board->n;
    return fault;
}

static _Noreturn void blame_lab(enum activity activity, struct fault fault) {
    static const char *const parts[][2] = {
        [IN_HARNESS] = {"the run", "the run"},
        [IN_FILL] = {"the lab's fill", "lab_setup"},
        [IN_RESET] = {"the lab's reset", "lab_reset"},
        [IN_EXPECT] = {"one of the lab's expect functions", "the run"}};
    const char *const part = parts[activity][lab.own_code];
    if (fault.kind == FAULT_HUNG)
        fail(STATUS_FAILED,
             "%s hung at n = %zu and was stopped after %.0f s; check its loops, or give a smaller "
             "size",
             part, fault.n, fault.seconds);
    if (fault.kind == FAULT_CRASHED)
        fail(STATUS_FAILED, "%s crashed at n = %zu (%s), outside any variant; %s", part, fault.n,
             strsignal(fault.signal),
             activity == IN_HARNESS || fault.signal == SIGKILL
                 ? "give a smaller size"
                 : "look there for an index out of range");
    if (lab.own_code && activity != IN_HARNESS)
        fail(STATUS_FAILED, "%s ended the program at n = %zu; make it return", part, fault.n);
    exit(STATUS_FAILED); // The child has said why.
}

static size_t count_variants(const struct job *job) {
    size_t count = 0;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        count += job->chosen[i] || job->only_checked[i];
    return count;
}

// A variant that writes past a block from malloc may return as if all were well. The crash comes
// later, in whatever next uses the heap. So a crash is the fault of the variant that was running
// only if that one fails alone too. If not, the culprit is the one without which the crash goes
// away. Returns LAB_MAX_VARIANTS when no variant is to blame.
static size_t find_culprit(const struct job *job, const struct round_report *last,
                           struct fault *fault) {
    const size_t running = board->activity == IN_VARIANT ? board->variant : LAB_MAX_VARIANTS;
    if (fault->kind != FAULT_CRASHED || !board->variant_has_run || fault->signal == SIGKILL)
        return running;
    if (running < LAB_MAX_VARIANTS &&
        (count_variants(job) == 1 || attempt(job_of_one(job, running), last).kind != FAULT_NONE))
        return running;
    for (size_t i = LAB_MAX_VARIANTS; i-- > 0;) {
        struct job without = *job;
        without.chosen[i] = without.only_checked[i] = false;
        if (i != running && count_variants(&without) < count_variants(job) &&
            attempt(without, last).kind == FAULT_NONE) {
            fault->kind = FAULT_DAMAGED;
            return i;
        }
    }
    return running;
}

bool supervise(struct job *job, struct fault faults[LAB_MAX_VARIANTS],
               struct round_report *report) {
    signal(SIGCHLD, SIG_DFL); // An inherited SIG_IGN would discard the child's status.
    while (count_variants(job) > 0) {
        struct fault fault = attempt(*job, report);
        if (fault.kind == FAULT_NONE) {
            *report = board->report;
            return true;
        }
        // A new process may not get as far as the first did: its input file may be gone, say.
        if (!board->began && !job->only_forked) {
            job->only_forked = true;
            continue;
        }
        const enum activity activity = board->activity;
        const size_t culprit = find_culprit(job, report, &fault);
        if (culprit == LAB_MAX_VARIANTS)
            blame_lab(activity, fault);
        faults[culprit] = fault;
        job->chosen[culprit] = job->only_checked[culprit] = false;
    }
    return false;
}
