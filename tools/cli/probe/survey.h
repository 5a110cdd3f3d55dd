// Times the probe's experiments over and over, until each has enough quiet samples.
#ifndef PROBE_SURVEY_H
#define PROBE_SURVEY_H

#include "cli/probe/curves.h"

enum survey_scope {
    SURVEY_UNITS, // The experiments up to EXPERIMENT_MULTIPLY_CHAIN, within 0.3 s.
    SURVEY_ALL    // Within 9.5 s.
};

// Moves this process from CPU to CPU and leaves memory mapped, so call it in a child. It starts
// from the idle level that is kept in `bin_folder`, and keeps a better one there.
struct curves survey_core(enum survey_scope scope, const char *bin_folder);

#endif
