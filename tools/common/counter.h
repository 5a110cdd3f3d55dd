// The hardware's counters for this thread, on whichever kind of core the thread runs.
//
// A core's performance monitoring unit (PMU) has a few registers that each count one kind of event.
// Linux lends them through perf_event_open. A counter only ever rises, so read it twice:
//
//     struct counter counter;
//     if (counter_open_cycles(&counter) == COUNTER_WORKS) {
//         const struct perf_reading before = counter_read(&counter);
//         work();
//         const double cycles = whole_count(before, counter_read(&counter));
//         counter_close(&counter);
//     }
//
// When more events are open than the PMU has registers, they take turns, which is *multiplexing*.
#ifndef COUNTER_H
#define COUNTER_H

#include "common/perf_seam.h"
#include "common/results.h"

enum counter_state {
    COUNTER_WORKS,
    COUNTER_ABSENT,
    COUNTER_NOT_BUILT,  // The compiler had no linux/perf_event.h.
    COUNTER_FORBIDDEN,  // By perf_event_paranoid or a container's system-call filter.
    COUNTER_UNSUITED,   // It would leave out the kernel's work, which the lab is about.
    COUNTER_IMPLAUSIBLE // It opens, but does not count a known run of cycles.
};

// The cycle counter is believed only if it finds a chain of this many adds to take as many cycles.
enum { COUNTER_TRIAL_CYCLES = 1 << 18 };
enum { COUNTER_KINDS_OF_CORE = 4 };

struct counter {
    int handles[COUNTER_KINDS_OF_CORE];
    size_t count;
};

struct count {
    double value; // Scaled up to the whole span; NAN when the counter never ran.
    double share; // The part of the span that was really counted.
};

// Both leave `counter` closed unless they return COUNTER_WORKS. The first takes cycles, a metric
// from instructions to branch misses, or a cache metric. The second also tries the counter on a
// known loop.
enum counter_state counter_open(struct counter *counter, enum metric metric);
enum counter_state counter_open_cycles(struct counter *counter);
void counter_close(struct counter *counter);
struct perf_reading counter_read(const struct counter *counter);
struct count count_between(struct perf_reading before, struct perf_reading after);
// NAN unless the counter ran for all of the span. A part of one call is no guide to the rest of it.
double whole_count(struct perf_reading before, struct perf_reading after);

// Why there is no count, as a clause.
const char *counter_lack(enum counter_state state);

#endif
