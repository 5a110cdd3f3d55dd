// Reads a job's log, with the perf stat reports of any number of ranks among its other output.
// Memory grows with the ranks and the events, and not with the length of the log.
#ifndef COUNTERS_LOG_H
#define COUNTERS_LOG_H

#include "cli/counters/tally.h"

struct perf_log {
    struct tallies tallies;
    size_t reports;
    struct strings warnings;
};

// `ranks` is how many the job had, or 0 when that is not known. On false, `log` is empty.
bool perf_log_read(FILE *file, size_t ranks, struct perf_log *log, const char **error);

#endif
