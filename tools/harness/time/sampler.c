// Optimised: its own instructions run between the two readings of the clock.
#include "harness/time/sampler.h"

#include "common/fail.h"
#include "common/machine.h"
#include "common/sibling.h"
#include "harness/data/workload.h"
#include "harness/run/call.h"

#include <math.h>

// A core that was idle takes some milliseconds to reach its working speed.
static const double warm_up_ns = 20e6;
// A call of over 1 ms warms the caches for itself.
static const double self_warming_ns = 1e6;
// A call of over 40 ms is made as few times as will do.
static const double slow_call_ns = 40e6;
// One of over half a second is not made again in the hope of a quiet spell.
static const double longest_extra_call_ns = 0.5e9;
// For a system that does not say how large its L2 is.
static const double smallest_l2_bytes = 256 << 10;
// The samples that a variant gets even when time is up.
enum { FEWEST_SAMPLES = 8, FEWEST_SLOW_SAMPLES = 3 };

struct span {
    double ns, cycles; // For all of its calls. The cycles are NAN unless a counter saw every one.
    uint64_t result;   // Of the last call.
};

// Each call's argument depends on the last call's result. Otherwise the core starts one call while
// it finishes another, and a chain that takes 4 cycles an element reads as 3.9.
static struct span time_calls(const struct sampler *sampler, lab_function *run, size_t calls) {
    uint64_t zero = 0, result = 0;
    LAB_KEEP(zero);
    LAB_KEEP(run);
    const char *const data = (const char *)sampler->data;
    const struct perf_reading before = counter_read(&sampler->counter);
    const double start = now_ns();
    for (size_t call = 0; call < calls; call++)
        result = run((const struct lab_data *)(data + (result & zero)));
    const double ns = now_ns() - start - sampler->gauging.stopwatch.overhead_ns;
    const double cycles = whole_count(before, counter_read(&sampler->counter));
    return (struct span){ns, cycles - sampler->counter_overhead, result};
}

static struct span time_variant(const struct sampler *sampler, size_t variant, size_t calls) {
    variant_begins(variant, sampler->data->n);
    return time_calls(sampler, call_of(variant), calls);
}

// Times a sample, and counts what the operating system did meanwhile.
static struct span time_watched(struct sampler *sampler, size_t variant) {
    struct schedule *const schedule = &sampler->schedules[variant];
    const struct usage before = usage_now();
    const double start = thread_ns();
    struct span span = time_variant(sampler, variant, schedule->calls);
    const double ran = thread_ns() - start;
    const struct usage after = usage_now();
    const double switches = after.switches - before.switches;
    system_count_add(&schedule->page_faults, after.page_faults - before.page_faults,
                     schedule->calls);
    system_count_add(&schedule->context_switches, switches, schedule->calls);
    // The thread's own clock stops while another process has the CPU. Some kernels move it only
    // at a timer tick, so it is believed only when the thread was preempted and never slept.
    const bool only_preempted = switches > 0 && switches == after.preemptions - before.preemptions;
    if (span.ns > LONG_CALL_NS && ran > 0 && only_preempted)
        span.ns = fmin(span.ns, ran);
    return span;
}

static void measure_overheads(struct sampler *sampler) {
    enum { TRIES = 50, CALLS = 1000 };
    double counter = INFINITY, call = INFINITY;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        counter = fmin(counter, time_calls(sampler, call_nothing, 0).cycles);
        call = fmin(call, time_calls(sampler, call_nothing, CALLS).ns / CALLS);
    }
    sampler->counter_overhead = isfinite(counter) ? counter : 0;
    sampler->recording.empty_call_ns = call;
}

static void record(struct sampler *sampler, size_t variant, struct span span) {
    struct schedule *const schedule = &sampler->schedules[variant];
    struct recording *const recording = &sampler->recording;
    const double calls = (double)schedule->calls;
    APPEND(struct sample, &recording->samples,
           (struct sample){variant, recording->readings.count - 1, span.ns / calls,
                           span.cycles / calls});
    schedule->samples++;
}

// The call that is checked. One so slow that a cold start is lost in it is also the first sample.
static void check_and_time(struct sampler *sampler, size_t variant) {
    struct schedule *const schedule = &sampler->schedules[variant];
    const uint64_t expected = check_prepare(variant, sampler->data);
    read_gauges(&sampler->gauging, slow_call_ns, &sampler->recording.readings);
    const struct span span = time_watched(sampler, variant);
    check_finish(variant, sampler->data, span.result, expected);
    schedule->call_ns = span.ns > 0 ? span.ns : INFINITY;
    if (span.ns > slow_call_ns) {
        record(sampler, variant, span);
        read_gauges(&sampler->gauging, span.ns, &sampler->recording.readings);
    } else {
        schedule->page_faults = schedule->context_switches = (struct system_count){0};
    }
}

// Makes calls that are not recorded, and returns what one took, with its preparation.
static double rehearse(const struct sampler *sampler, size_t variant, size_t calls) {
    const double start = now_ns();
    if (needs_preparing(variant))
        prepare_call(variant, sampler->data);
    const struct span span = time_variant(sampler, variant, calls);
    calls_end(variant, sampler->data, span.result);
    return needs_preparing(variant) ? now_ns() - start : span.ns / (double)calls;
}

// Returns whether any call is short, and so worth another pass. A call that needs preparing is a
// sample by itself, since the preparation must stay outside the timed span.
static bool size_samples(struct sampler *sampler) {
    bool any_short = false;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        struct schedule *const schedule = &sampler->schedules[i];
        if (!sampler->job->chosen[i] || schedule->samples > 0)
            continue;
        turn_begins(i, sampler->data);
        const double ns = rehearse(sampler, i, schedule->calls);
        schedule->call_ns = needs_preparing(i) ? ns : fmin(schedule->call_ns, ns > 0 ? ns : NAN);
        const double enough = ceil(sampler->gauging.stopwatch.sample_ns / schedule->call_ns);
        if (needs_preparing(i))
            sampler->recording.rounding_ns[i] = sampler->gauging.stopwatch.tick_ns;
        else
            schedule->calls = enough >= 1 ? (size_t)fmin(enough, 1e6) : 2 * schedule->calls;
        any_short |= schedule->call_ns < LONG_CALL_NS;
    }
    return any_short;
}

void sampler_start(struct sampler *sampler, const struct job *job, const struct lab_data *data) {
    *sampler = (struct sampler){.job = job, .data = data, .gauging = gauging_start()};
    struct recording *const recording = &sampler->recording;
    recording->elements = workload_elements(data->n);
    recording->counter =
        job_enters_kernel(job) ? COUNTER_UNSUITED : counter_open_cycles(&sampler->counter);
    recording->may_have_sibling = sibling_possible();
    recording->uses_memory =
        job_enters_kernel(job) ||
        workload_touched(data->n) > 0.75 * fmax(machine_cache(2).bytes, smallest_l2_bytes);
    recording->threaded = job_threads(job) > 1;
    measure_overheads(sampler);
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        sampler->schedules[i] = (struct schedule){.calls = 1, .call_ns = INFINITY};
        recording->predictor_luck[i] = lab.variants[i].predictor_luck;
        if (job->chosen[i])
            check_and_time(sampler, i);
    }
    const double start = now_ns();
    while (size_samples(sampler) && now_ns() - start < warm_up_ns)
        continue;
}

static void take_turn(struct sampler *sampler, size_t variant, double turn_ns) {
    struct schedule *const schedule = &sampler->schedules[variant];
    const double sample_ns =
        fmax(schedule->call_ns * (double)schedule->calls, sampler->gauging.stopwatch.sample_ns);
    const size_t samples = (size_t)fmax(ceil(turn_ns / sample_ns), 1);
    turn_begins(variant, sampler->data);
    if (schedule->call_ns < self_warming_ns)
        rehearse(sampler, variant, 1); // Takes the caches back from the last variant.
    bool calibrated =
        read_gauges(&sampler->gauging, schedule->call_ns, &sampler->recording.readings);
    for (size_t i = 0; i < samples; i++) {
        if (needs_preparing(variant))
            prepare_call(variant, sampler->data);
        // Asking the system for its counts takes microseconds, so it is done only now and then.
        const struct span span = calibrated || i == 0
                                     ? time_watched(sampler, variant)
                                     : time_variant(sampler, variant, schedule->calls);
        calls_end(variant, sampler->data, span.result);
        record(sampler, variant, span);
        calibrated =
            read_gauges(&sampler->gauging, schedule->call_ns, &sampler->recording.readings);
    }
    // Charging the usual cost keeps an interrupted sample from costing the variant its turns.
    schedule->spent_ns += (double)samples * sample_ns;
}

static bool wants_turn(const struct sampler *sampler, size_t variant, struct stage stage,
                       double left_ns) {
    const struct schedule *const schedule = &sampler->schedules[variant];
    if (stage.only)
        return stage.only >> variant & 1 && left_ns > 0 &&
               schedule->call_ns < longest_extra_call_ns;
    if (schedule->call_ns < slow_call_ns)
        return left_ns > 0 || schedule->samples < FEWEST_SAMPLES;
    return schedule->samples < (sampler->job->brief ? 1 : FEWEST_SLOW_SAMPLES);
}

// The variant that has had the least time goes next, so a slow one cannot starve the others.
// Returns LAB_MAX_VARIANTS when none wants a turn.
static size_t next_variant(const struct sampler *sampler, struct stage stage, double left_ns) {
    size_t next = LAB_MAX_VARIANTS;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        if (sampler->job->chosen[i] && wants_turn(sampler, i, stage, left_ns) &&
            (next == LAB_MAX_VARIANTS ||
             sampler->schedules[i].spent_ns < sampler->schedules[next].spent_ns))
            next = i;
    return next;
}

double sampler_run(struct sampler *sampler, struct stage stage) {
    const double start = now_ns(), ran_before = thread_ns() + usage_now().children_ns;
    size_t turns = 0;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        sampler->schedules[i].spent_ns = 0;
    for (int cpu = machine_current_cpu();; turns++) {
        const size_t variant = next_variant(sampler, stage, start + stage.length_ns - now_ns());
        if (variant == LAB_MAX_VARIANTS)
            break;
        take_turn(sampler, variant, stage.turn_ns);
        sampler->recording.migrations += cpu != machine_current_cpu();
        cpu = machine_current_cpu();
    }
    const double ran = thread_ns() + usage_now().children_ns - ran_before;
    return turns > 0 ? ran / (now_ns() - start) : NAN;
}

void sampler_forget(struct sampler *sampler) {
    recording_free(&sampler->recording);
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        struct schedule *const schedule = &sampler->schedules[i];
        *schedule = (struct schedule){.calls = schedule->calls, .call_ns = schedule->call_ns};
    }
}

void sampler_stop(struct sampler *sampler) {
    counter_close(&sampler->counter);
    recording_free(&sampler->recording);
}
