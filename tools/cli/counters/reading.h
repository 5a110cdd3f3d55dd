// One count in a perf stat report: its number, in any locale, and its event's name.
#ifndef COUNTERS_READING_H
#define COUNTERS_READING_H

#include "common/common.h"

enum reading_state { READING_NOT_SUPPORTED, READING_NOT_COUNTED, READING_COUNTED };

struct amount {
    enum reading_state state;
    long double value; // A double would round the sum of many ranks.
    int decimals;      // The digits after its decimal mark.
    char last_mark;    // Such as the comma of 1,234; 0 for a number that is only digits.
};

// `cpu_core/cache-misses/u` is the name cache-misses, on the PMU cpu_core, with the modifier u.
struct event_name {
    char name[128], pmu[40], modifier[12];
};

struct reading {
    struct amount amount;
    struct event_name event;
    char unit[16];
    double share; // The part of the run that was counted, from 0 to 1.
};

// Each returns what follows the thing that it read, or NULL when `at` does not start with one.
// A count in a text report, whose digits may be grouped.
const char *scan_grouped(const char *at, struct amount *amount);
// A number in CSV or JSON, with no groups and at most one decimal mark.
const char *scan_plain(const char *at, struct amount *amount);
const char *scan_event(const char *at, struct event_name *event);
// Such as `(66.61%)`.
const char *scan_share(const char *at, double *share);

// One of the names that perf has on every machine, or one with a PMU.
bool is_usual_event(const struct event_name *event);
// Such as `cache-ref`, which a report that was cut short may end with.
bool is_start_of_usual_event(const char *name);

// How many digits `at` starts with.
size_t count_digits(const char *at);

#endif
