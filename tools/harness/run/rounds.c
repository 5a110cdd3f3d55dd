// One process is one sample of many things that no one chooses: where the system put its code, its
// stack and its pages, and what the branch predictor made of that. Its samples can agree within 1%
// while the next process differs by 45%. So a run is made of *rounds*, each a fresh process that
// sets the lab up and times every variant for a few milliseconds. time/estimate.h compares them.
//
// Six rounds that agree end the run. Otherwise it adds rounds for up to 2 s, and after a disturbed
// one it tries the next CPU that it may use, as that has other neighbours.
//
// LAB_PATIENCE=SECONDS changes those 2 s: 0 adds no round, and 30 suits a crowded server.
// LAB_STAY=yes, which `pin.sh -c CPU` sets, keeps the run on its CPU.
#include "harness/run/rounds.h"

#include "base/gauge.h"
#include "base/machine.h"
#include "base/sibling.h"
#include "harness/request/availability.h"
#include "harness/run/relaunch.h"
#include "harness/run/supervise.h"

// With the simulation after it, a default run then still ends within 5 s.
static const double usual_seconds = 2;
// A sweep has 30 s for up to 40 sizes, so each has a fifth of the patience, and 1 s for its first
// three rounds.
static const double brief_share = 0.2, brief_seconds = 1;

static double patience_seconds(void) {
    const char *const text = getenv("LAB_PATIENCE");
    char *end = NULL;
    const double seconds = text && *text ? strtod(text, &end) : usual_seconds;
    if ((end && *end) || !(seconds >= 0 && seconds <= 60))
        fail(STATUS_USAGE, "LAB_PATIENCE is '%s'; set it to seconds from 0 to 60, or unset it",
             text);
    return seconds;
}

static double socket_of(int cpu) {
    return fmax(system_number("/sys/devices/system/cpu/cpu%d/topology/physical_package_id", cpu),
                0);
}

// The CPUs to try, with `home` latest. Rounds on all of them go into one value, so they are of its
// kind, and in its socket. pin.sh lists the allowed in LAB_CPUS.
static struct cpu_list cpus_like(int home, bool stay) {
    const char *const listed = getenv("LAB_CPUS");
    const struct cpu_places places = stay                ? (struct cpu_places){0}
                                     : listed && *listed ? listed_places(listed)
                                                         : allowed_places();
    const double rating = core_rating(home), socket = socket_of(home);
    struct cpu_list cpus = {0};
    APPEND(int, &cpus, home);
    for (size_t i = 0; i < places.count; i++) {
        // Starting from home spreads the runs of a whole class over a server's CPUs.
        const int cpu = places.items[(i + (size_t)abs(home)) % places.count].cpu;
        const double other = core_rating(cpu);
        if (cpu != home && socket_of(cpu) == socket &&
            fmin(rating, other) >= SAME_KIND_OF_CORE * fmax(rating, other))
            APPEND(int, &cpus, cpu);
    }
    free(places.items);
    return cpus;
}

// `seconds` is how long the run will have taken after one more round.
static bool wants_round(const struct job *job, const struct rounds *rounds, double seconds,
                        double patience) {
    const double share = job->brief ? brief_share : 1;
    const size_t usual = job->brief ? FEWEST_ROUNDS : USUAL_ROUNDS;
    if (emulator_name() || !job_has_variants(job))
        return false; // An emulator's times mean nothing, however often they are taken.
    if (rounds->count < (job->brief ? 1 : FEWEST_ROUNDS) ||
        (rounds->count < usual && seconds < (job->brief ? brief_seconds : usual_seconds)))
        return true;
    const struct measurement so_far = estimate(rounds);
    return !rounds_suffice(&so_far, job->chosen, usual) && seconds < share * patience;
}

// The hardware's counts hardly vary, so only the first round takes them. The system's are summed.
static void add_counts(struct cost *cost, const struct events *events,
                       const struct system_counts *counts, double elements) {
    cost->events = *events;
    cost->events.of[METRIC_PAGE_FAULTS] = system_count_each(counts->page_faults, elements);
    cost->events.of[METRIC_CONTEXT_SWITCHES] =
        system_count_each(counts->context_switches, elements);
    cost->events.counted[METRIC_PAGE_FAULTS] = cost->events.counted[METRIC_CONTEXT_SWITCHES] =
        counts->page_faults.calls > 0;
}

struct outcome run_rounds(struct job job) {
    const double patience = patience_seconds(), start = now_ns();
    // Threads are given a CPU each, starting from this one.
    const struct cpu_list cpus =
        cpus_like(cpu_for_labs(), job_threads(&job) > 1 || getenv("LAB_STAY"));
    struct outcome outcome = {0};
    struct rounds rounds = {.idle_level = idle_level_load(bin_folder())};
    struct round_report latest = {0};
    size_t moves = 0;
    for (bool more = true; more; job.round++) {
        const double began = now_ns();
        job.cpu = cpus.items[moves % cpus.count];
        job.idle_level = rounds.idle_level;
        if (!supervise(&job, outcome.faults, &latest))
            break;
        outcome.one_layout |= job.round > 0 && !latest.fresh;
        for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
            const char *const reason =
                job.chosen[i] ? why_void(i, latest.threads_share_core, latest.huge_share) : NULL;
            if (reason) {
                outcome.void_reasons[i] = reason;
                latest.round.costs[i].samples = 0;
            }
        }
        rounds_add(&rounds, &latest.round);
        moves += round_was_disturbed(&latest.round, rounds.idle_level);
        const double ended = now_ns();
        more = wants_round(&job, &rounds, (2 * ended - began - start) / 1e9, patience);
    }
    if (rounds.count > 0)
        outcome.measurement = estimate(&rounds);
    for (size_t i = 0; i < LAB_MAX_VARIANTS && rounds.count > 0; i++) {
        struct cost *const cost = &outcome.measurement.costs[i];
        add_counts(cost, &latest.events[i], &latest.system_counts[i],
                   latest.round.conditions.elements);
        outcome.first_results[i] = latest.checks[i].returned;
        if (cost->rounds > 0)
            outcome.void_reasons[i] = NULL;
    }
    idle_level_keep(bin_folder(), rounds.idle_level);
    free(rounds.items);
    free(cpus.items);
    return outcome;
}
