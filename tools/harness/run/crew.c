// The crew is the threads of a variant that has several.
//
// Starting a thread, or waking one that sleeps, takes tens of microseconds, which is longer than
// many calls. So the threads start once, each pinned to a core of its own, and spin between calls
// on a counter in memory. The main thread raises the counter to order a call, makes its own part of
// it, and spins until the others have done theirs. All start within a fraction of a microsecond.
//
#include "harness/run/crew.h"

#include "base/cores.h"
#include "base/gauge.h"
#include "base/machine.h"
#include "base/number.h"
#include "base/stats.h"
#include "harness/run/cpu_state.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <unistd.h>

// APART keeps the crew's own flags off each other's lines, and off the pairs that Intel prefetches.
enum { APART = 256 };

struct member {
    alignas(APART) atomic_size_t ordered;
    lab_function *run; // NULL ends the thread.
    struct lab_data data;
    alignas(APART) atomic_size_t done;
    uint64_t result;
    double cpu_share;
    int cpu;
    pthread_t thread;
};

// The first is the thread that gives the orders.
static struct member members[MOST_THREADS];
static size_t crew_size;

// pin.sh leaves one CPU to the process, and names in LAB_CPUS those that it could have chosen. They
// are looked up once, as this thread is pinned later on.
static struct cpu_places crew_places(void) {
    static struct cpu_places places;
    const char *const list = getenv("LAB_CPUS");
    if (places.count == 0)
        places = list && *list ? listed_places(list) : allowed_places();
    return places;
}

const char *why_no_crew(size_t threads) {
    const struct cpu_places places = crew_places();
    const size_t cpus = places.count ? places.count : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    if (threads > cpus || threads > MOST_THREADS)
        return cpus == 1 ? "this run may use only one CPU; give the container, job or virtual "
                           "machine another, and start it with tools/pin.sh, not taskset"
                         : "this run may use fewer CPUs than it has threads; give it more";
    if (places.count && threads > places.cores)
        return "the CPUs that this run may use are hardware threads of too few cores, and share "
               "their caches; give it a CPU of another core";
    return NULL;
}

static void relax(void) {
#if defined(__x86_64__)
    __asm__ volatile("pause");
#else
    __asm__ volatile("yield");
#endif
}

static void *serve(void *own) {
    struct member *const member = own;
    if (member->cpu >= 0)
        pin_to(member->cpu);
    ask_for_fast_core();
    const uint64_t control = float_control();
    const double start = now_ns(), thread_start = thread_ns();
    for (size_t order = 1;; order++) {
        while (atomic_load_explicit(&member->ordered, memory_order_acquire) != order)
            relax();
        if (!member->run)
            break;
        member->result = member->run(&member->data);
        atomic_store_explicit(&member->done, order, memory_order_release);
        restore_cpu_state(control);
    }
    member->cpu_share = (thread_ns() - thread_start) / (now_ns() - start);
    return NULL;
}

static void give_order(struct member *member, lab_function *run) {
    member->run = run;
    const size_t last = atomic_load_explicit(&member->ordered, memory_order_relaxed);
    atomic_store_explicit(&member->ordered, last + 1, memory_order_release);
}

static uint64_t await_result(struct member *member) {
    const size_t order = atomic_load_explicit(&member->ordered, memory_order_relaxed);
    while (atomic_load_explicit(&member->done, memory_order_acquire) != order)
        relax();
    return member->result;
}

// This thread stays where it is, and the others take the cores that follow its own.
static void choose_cpus(size_t threads) {
    const struct cpu_places places = crew_places();
    const int own = members[0].cpu = machine_current_cpu();
    size_t first = 0;
    for (size_t i = 0; i < places.count; i++)
        for (size_t core = 0; places.items[i].cpu == own && core < places.cores; core++)
            first = places.items[core].core == places.items[i].core ? core : first;
    for (size_t i = 1; i < threads; i++)
        members[i].cpu = places.cores ? places.items[(first + i) % places.cores].cpu : -1;
}

static void start_threads(size_t threads) {
    for (crew_size = 1; crew_size < threads; crew_size++) {
        struct member *const member = &members[crew_size];
        member->ordered = member->done = 0;
        const int error = pthread_create(&member->thread, NULL, serve, member);
        if (error)
            fail(STATUS_FAILED, "cannot start a thread: %s; close other programs", strerror(error));
    }
}

void crew_start(const struct job *job) {
    const size_t threads = job_threads(job);
    if (threads < 2)
        return;
    choose_cpus(threads);
    if (members[0].cpu >= 0 && members[1].cpu >= 0)
        pin_to(members[0].cpu);
    start_threads(threads);
}

static uint64_t add_results(uint64_t a, uint64_t b, bool real) {
    return real ? lab_real(real_of(a) + real_of(b)) : a + b;
}

uint64_t crew_call(const struct lab_variant *variant, const struct lab_data *data, bool real) {
    const bool for_this_call = variant->threads_wait && crew_size == 0;
    if (for_this_call) {
        choose_cpus(variant->threads);
        start_threads(variant->threads);
    }
    const size_t together = crew_size >= variant->threads ? variant->threads : 1;
    for (size_t i = 1; i < together; i++) {
        members[i].data = *data;
        members[i].data.thread = i;
        give_order(&members[i], variant->run);
    }
    uint64_t sum = variant->run(data);
    for (size_t i = 1; i < together; i++)
        sum = add_results(sum, await_result(&members[i]), real);
    for (size_t i = together; i < variant->threads; i++) {
        struct lab_data own = *data;
        own.thread = i;
        sum = add_results(sum, variant->run(&own), real);
    }
    if (for_this_call)
        crew_stop();
    return sum;
}

enum { PROBE_NOPS = 2048 * GAUGE_BLOCK };

static uint64_t decode_nops(const struct lab_data *data) {
    gauge_run(GAUGE_NOPS, 2 * (size_t)PROBE_NOPS);
    return data->n;
}

static double time_nops(void) {
    const double start = now_ns();
    gauge_run(GAUGE_NOPS, PROBE_NOPS);
    return now_ns() - start;
}

// A thread that waits decodes next to nothing, and one that runs nops takes half of the core's.
bool crew_shares_core(void) {
    struct numbers slowdowns = {0};
    for (int round = 0; round < 31 && crew_size > 1; round++) {
        const double alone = time_nops();
        for (size_t i = 1; i < crew_size; i++)
            give_order(&members[i], decode_nops);
        numbers_add(&slowdowns, time_nops() / alone);
        for (size_t i = 1; i < crew_size; i++)
            await_result(&members[i]);
    }
    const bool shared = quantile(slowdowns.items, slowdowns.count, 0.5) > 1.3;
    numbers_free(&slowdowns);
    return shared;
}

double crew_stop(void) {
    double least = NAN;
    for (size_t i = 1; i < crew_size; i++) {
        give_order(&members[i], NULL);
        pthread_join(members[i].thread, NULL);
        least = fmin(least, members[i].cpu_share);
    }
    crew_size = 0;
    return least;
}
