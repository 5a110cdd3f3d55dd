// Stands in for perf_event_open, on machines that have no counters to test against.
#ifndef SCRIPTED_SEAM_H
#define SCRIPTED_SEAM_H

#include "common/perf_seam.h"

#include <stddef.h>

struct script {
    int error;           // Of every open, when not 0.
    uint64_t configs[4]; // What was opened.
    size_t opened, closed;
    struct perf_reading steps[4]; // Each read of a handle adds its step to its total.
    struct perf_reading totals[4];
};

extern struct script script;

#endif
