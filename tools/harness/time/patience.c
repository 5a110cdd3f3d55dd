#include "harness/time/patience.h"

#include "common/cores.h"
#include "common/emulator.h"
#include "common/fail.h"
#include "common/machine.h"
#include "harness/time/estimate.h"
#include "harness/time/summary.h"

#include <math.h>
#include <stdlib.h>

// Turns are long at first, because a Zen 3 slows dense loops by up to a quarter when they alternate
// quickly with sparse ones. Later they are short, so that every variant gets part of any lull.
static const struct stage full_stage = {0.4e9, 4e6, 0}, full_extra_stage = {0.2e9, 0.4e6, 0};
// With 2 s of waiting, and the simulation after it, a default run still ends within 5 s.
static const double usual_patience_seconds = 2;
// A sweep has 30 s for up to 40 sizes, so each has shorter stages and a fifth of the patience.
static const struct stage brief_stage = {0.15e9, 2e6, 0}, brief_extra_stage = {0.1e9, 0.4e6, 0};
static const double brief_patience_share = 0.2;

// A stage with this many samples and no quiet one is dropped, or a long wait would fill the memory.
enum { MOST_USELESS_SAMPLES = 1000 };

static double patience_ns(const struct job *job) {
    const char *const text = getenv("LAB_PATIENCE");
    char *end = NULL;
    const double seconds = text && *text ? strtod(text, &end) : usual_patience_seconds;
    if ((end && *end) || !(seconds >= 0 && seconds <= 60))
        fail(STATUS_USAGE, "LAB_PATIENCE is '%s'; set it to seconds from 0 to 60, or unset it",
             text);
    return emulator_name() ? 0 : 1e9 * seconds * (job->brief ? brief_patience_share : 1);
}

static double socket_of(int cpu) {
    return fmax(system_number("/sys/devices/system/cpu/cpu%d/topology/physical_package_id", cpu),
                0);
}

// The CPUs to try, with `home` first. Samples from all of them go into one value, so they are of
// its kind, and in its socket, which is where the data is. pin.sh lists the allowed in LAB_CPUS.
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

// Where a run is, where it may go, and until when.
struct search {
    struct cpu_list cpus;
    size_t moves;
    double deadline_ns;
};

static void move_on(struct search *search) {
    if (search->cpus.count > 1)
        pin_to(search->cpus.items[++search->moves % search->cpus.count]);
}

// Returns the share of the CPU that the stage had. A process that shares the CPU also empties its
// caches, so after such a stage the run starts afresh, on another CPU if there is one.
static double run_first_stage(struct sampler *sampler, struct search *search) {
    const struct stage stage = sampler->job->brief ? brief_stage : full_stage;
    for (;;) {
        const double start = now_ns(), cpu_share = sampler_run(sampler, stage);
        const double next_end = now_ns() + (now_ns() - start);
        if (!(cpu_share < LEAST_CPU_SHARE) || next_end > search->deadline_ns)
            return cpu_share;
        move_on(search);
        sampler_forget(sampler);
    }
}

// A bit for each variant that a sibling has left too few samples. A dozen give a value, but its
// interval is then too wide to show a difference of 2%.
static unsigned wanting_samples(const struct sampler *sampler, const struct measurement *found) {
    enum { AMPLE_SAMPLES = 48 };
    unsigned wanting = 0;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        const size_t used = found->costs[i].samples;
        const bool scarce =
            used < AMPLE_SAMPLES && used * FAIR_ONE_IN < sampler->schedules[i].samples;
        wanting |= (unsigned)(found->costs[i].crowded || (used > 0 && scarce)) << i;
    }
    return wanting;
}

static struct measurement run_extra_stages(struct sampler *sampler, struct search *search) {
    struct stage stage = sampler->job->brief ? brief_extra_stage : full_extra_stage;
    struct recording *const recording = &sampler->recording;
    struct measurement found = estimate(recording);
    while ((stage.only = wanting_samples(sampler, &found)) &&
           now_ns() + stage.length_ns < search->deadline_ns) {
        move_on(search);
        const size_t readings = recording->readings.count, samples = recording->samples.count;
        const double cpu_share = sampler_run(sampler, stage);
        if (isnan(cpu_share))
            break; // Their calls are all too slow to make again.
        const struct measurement next = estimate(recording);
        const bool useless = next.quiet_samples <= found.quiet_samples &&
                             recording->samples.count - samples > MOST_USELESS_SAMPLES;
        if (cpu_share >= LEAST_CPU_SHARE && !useless) {
            found = next;
        } else {
            recording->readings.count = readings;
            recording->samples.count = samples;
        }
    }
    return found;
}

struct measurement sample_patiently(struct sampler *sampler, const struct job *job,
                                    const struct lab_data *data) {
    // Threads have been given a CPU each, and must keep it.
    const bool threaded = job_threads(job) > 1;
    const int home = threaded ? machine_current_cpu() : cpu_for_labs();
    struct search search = {cpus_like(home, threaded || getenv("LAB_STAY")), 0,
                            now_ns() + patience_ns(job)};
    if (home >= 0)
        pin_to(home);
    sampler_start(sampler, job, data);
    const double cpu_share = run_first_stage(sampler, &search);
    struct measurement found = run_extra_stages(sampler, &search);
    found.cpu_share = cpu_share;
    free(search.cpus.items);
    return found;
}
