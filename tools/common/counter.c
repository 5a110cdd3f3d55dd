#include "common/counter.h"

#include "common/gauge.h"
#include "common/machine.h"

#include <math.h>

// From the kernel's perf_event.h, which other systems lack.
enum { HARDWARE = 0, CACHE = 3, L1D = 0, LAST_LEVEL = 2, WRITE = 1 << 8, MISS = 1 << 16 };
enum { PMU_TYPE_SHIFT = 32 };

struct event {
    uint32_t type;
    uint64_t config;
};

static const struct event events[] = {
    [METRIC_CYCLES] = {HARDWARE, 0},
    [METRIC_INSTRUCTIONS] = {HARDWARE, 1},
    [METRIC_LOADS] = {CACHE, L1D},
    [METRIC_STORES] = {CACHE, L1D | WRITE},
    [METRIC_L1D_MISSES] = {CACHE, L1D | MISS},
    [METRIC_LLC_MISSES] = {CACHE, LAST_LEVEL | MISS},
    [METRIC_BRANCH_MISSES] = {HARDWARE, 5},
    [METRIC_CACHE_REFERENCES] = {HARDWARE, 2},
    [METRIC_CACHE_MISSES] = {HARDWARE, 3},
};

static int add_handle(struct counter *counter, struct event event, uint64_t pmu) {
    const int handle = perf_seam_open(event.type, pmu << PMU_TYPE_SHIFT | event.config);
    if (handle >= 0)
        counter->handles[counter->count++] = handle;
    return handle;
}

// A hybrid CPU has a PMU for each kind of core, and an event counts on one kind only.
static void open_each_kind(struct counter *counter, struct event event) {
    static const char devices[] = "/sys/bus/event_source/devices";
    struct strings names = system_folder(devices);
    for (size_t i = 0; i < names.count && counter->count < COUNTER_KINDS_OF_CORE; i++) {
        char *const cpus = system_text("%s/%s/cpus", devices, names.items[i]);
        const double type = system_number("%s/%s/type", devices, names.items[i]);
        if (*cpus && type >= 0 && type <= UINT32_MAX)
            add_handle(counter, event, (uint64_t)type);
    }
}

// Some hypervisors offer a counter that stays at zero, or that ticks at a fixed rate.
static bool counts_cycles(const struct counter *counter) {
    enum { TRIES = 8, ADDS = COUNTER_TRIAL_CYCLES };
    const double tolerance = 0.08; // A busy sibling slows the chain by up to about this much.
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const struct perf_reading before = counter_read(counter);
        gauge_run(GAUGE_ADDS, ADDS);
        if (fabs(count_between(before, counter_read(counter)).value / ADDS - 1) < tolerance)
            return true;
    }
    return false;
}

enum counter_state counter_open(struct counter *counter, enum metric metric) {
    *counter = (struct counter){0};
    open_each_kind(counter, events[metric]);
    const int error = counter->count ? 0 : -add_handle(counter, events[metric], 0);
    if (counter->count > 0)
        return COUNTER_WORKS;
    if (error == PERF_SEAM_NOT_BUILT)
        return COUNTER_NOT_BUILT;
    return error == EACCES || error == EPERM ? COUNTER_FORBIDDEN : COUNTER_ABSENT;
}

enum counter_state counter_open_cycles(struct counter *counter) {
    const enum counter_state state = counter_open(counter, METRIC_CYCLES);
    if (state != COUNTER_WORKS)
        return state;
    if (counts_cycles(counter))
        return COUNTER_WORKS;
    counter_close(counter);
    return COUNTER_IMPLAUSIBLE;
}

void counter_close(struct counter *counter) {
    while (counter->count > 0)
        perf_seam_close(counter->handles[--counter->count]);
}

// Every kind's event is enabled all the time, and runs only while the thread is on that kind.
struct perf_reading counter_read(const struct counter *counter) {
    struct perf_reading total = {0};
    for (size_t i = 0; i < counter->count; i++) {
        struct perf_reading part;
        if (!perf_seam_read(counter->handles[i], &part))
            return (struct perf_reading){0};
        total.value += part.value;
        total.running += part.running;
        total.enabled = part.enabled > total.enabled ? part.enabled : total.enabled;
    }
    return total;
}

struct count count_between(struct perf_reading before, struct perf_reading after) {
    if (before.enabled == 0 || after.running <= before.running || after.enabled <= before.enabled)
        return (struct count){NAN, 0};
    const double share = fmin(1, (double)(after.running - before.running) /
                                     (double)(after.enabled - before.enabled));
    return (struct count){(double)(after.value - before.value) / share, share};
}

// On a hybrid CPU the kinds of core are read one after another, so their times differ a little.
double whole_count(struct perf_reading before, struct perf_reading after) {
    const struct count count = count_between(before, after);
    return count.share > 0.99 ? count.value * count.share : NAN;
}

const char *counter_lack(enum counter_state state) {
    switch (state) {
    case COUNTER_ABSENT: return "this machine has no hardware counters";
    case COUNTER_NOT_BUILT: return "the compiler had no linux/perf_event.h for reading counters";
    case COUNTER_FORBIDDEN: return "this user may not open hardware counters";
    case COUNTER_IMPLAUSIBLE: return "this machine's cycle counter miscounts a known loop";
    case COUNTER_UNSUITED: return "a cycle counter would leave out the operating system's work";
    case COUNTER_WORKS: break;
    }
    return "other programs kept the cycle counter busy";
}
