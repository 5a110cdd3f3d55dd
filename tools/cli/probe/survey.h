// Times the probe's experiments over and over, until each has enough quiet samples.
#ifndef PROBE_SURVEY_H
#define PROBE_SURVEY_H

#include "cli/probe/curves.h"

enum survey_scope {
    SURVEY_UNITS, // The experiments up to EXPERIMENT_MULTIPLY_CHAIN, within 0.3 s.
    SURVEY_ALL    // Within 9.5 s.
};

struct survey {
    struct curves curves;
    bool disturbed;   // Some curves are missing or cut short, as the core was shared.
    bool ways_shared; // L1's ways were tried only beside a busy sibling.
};

// Moves this process from CPU to CPU and leaves memory mapped, so call it in a child.
struct survey survey_core(enum survey_scope scope);

#endif
