// Where a run's counts come from, and how valgrind gives those that the hardware does not.
#ifndef SIMULATE_H
#define SIMULATE_H

#include "harness/count/geometry.h"
#include "harness/run/relaunch.h"

// One plan lasts a whole run. It remembers what went wrong, so that it is said once, at the end.
struct counting_plan {
    enum counting counting;
    struct geometry geometry;
    bool own_cache;          // The geometry's L1 is this machine's.
    bool simulated;          // At least once, so far.
    const char *unavailable; // If a simulation was wanted and valgrind cannot start, the reason.
    const char *failure;     // If one failed, the reason. No other is tried after that.
};

// Ends the program when --simulate was given and valgrind cannot start.
struct counting_plan plan_counting(const struct job *job);
// Says on stderr why counts are missing or approximate. False if a simulation failed.
bool finish_counting(const struct counting_plan *plan);
// Whether the table has a column for a metric from instructions to context switches.
bool shows_count(const struct counting_plan *plan, enum metric metric);

// About as many elements as simulate in half a second.
#define QUICK_ELEMENTS 0x1p22
// The size at or below `n` that has at most this many `elements`, or is the smallest whose data
// still overflows the cache.
size_t quick_size(size_t n, const struct counting_plan *plan, double elements);

// callgrind's totals for one call.
struct dump {
    double counts[METRIC_COUNT]; // From instructions to branch misses.
};

// Whether it is installed, and can take this binary. `*error` has the remedy.
bool valgrind_can_start(const char **error);
// Counts one call of each chosen variant.
bool simulate(const struct job *job, const struct geometry *geometry,
              struct dump dumps[LAB_MAX_VARIANTS], const char **error);
// What the copy of this binary that `simulate` starts then does.
void call_under_valgrind(const struct relaunch *relaunch);
// Fills up to `room` dumps in order, and returns how many. It stops at one that lacks an event.
size_t callgrind_read(const char *text, struct dump *dumps, size_t room);

#endif
