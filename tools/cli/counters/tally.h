// Each event's sum and range over the reports of one log.
#ifndef COUNTERS_TALLY_H
#define COUNTERS_TALLY_H

#include "cli/counters/reading.h"

enum { EVENT_LIMIT = 1024 };

enum count_status {
    COUNT_OK,
    COUNT_SCALED,
    COUNT_FAILED,
    COUNT_INCOMPLETE,
    COUNT_NOT_COUNTED,
    COUNT_NOT_SUPPORTED
};

struct tally {
    struct event_name event; // Its PMU is empty for a core's, and uncore_imc for uncore_imc_0.
    char unit[16];
    size_t reports, ranks; // The reports that named it, and those that gave it a value.
    long double sum, min, max;
    bool fractional, scaled, supported;
    bool rejoined;            // Some of it was pieced together from torn lines.
    enum count_status status; // Set when the log has ended.
};

struct tallies {
    struct tally *items;
    size_t count, capacity;
    bool overflowed;  // There were more than EVENT_LIMIT.
    bool system_wide; // The latest report is of whole CPUs, as with -a, and not of a process.
};

// One report's count of one event, before it is added to its tally. A hybrid CPU has a line for
// each kind of core, such as cpu_core/cycles/ and cpu_atom/cycles/, and the count needs them all.
struct pending_count {
    size_t tally; // Its index.
    enum reading_state state;
    long double counted;   // The sum of each line's count times its share.
    long double estimated; // The plain sum of the lines' counts, which perf has scaled up.
    double share;
    bool scaled;
    char pmus[160]; // Of the lines so far, between spaces. A line with no PMU has "-".
};

struct pending_counts {
    struct pending_count *items;
    size_t count, capacity;
};

// NULL for an event that has not been met, whatever its modifier.
const struct tally *tally_named(const struct tallies *tallies, const char *name);

// `alone` says that only one report is open, so that a repeated event is not another rank's.
// Returns NULL past EVENT_LIMIT.
struct tally *tally_add(struct tallies *tallies, struct pending_counts *pending,
                        const struct reading *reading, bool alone);
// For when the reports that made `pending` have ended.
void tally_finish(struct tallies *tallies, struct pending_counts *pending);

// Where two PMUs have an event of one name, puts each PMU in its event's name.
void tally_qualify_names(struct tallies *tallies);
// Joins `cycles` and `cycles:u` where they came from different reports. Where one report has both,
// they keep their modifiers in their names.
void tally_join_modifiers(struct tallies *tallies, size_t reports);
// Removes what is only the start of an event's name, left by a report that was cut short.
void tally_drop_cut_names(struct tallies *tallies, size_t cut_reports);

#endif
