// Measures the facts of common/facts.h from the clock alone, and keeps them under bin/.
//
// experiments.c builds each experiment round a loop from loops.c. survey.c times them, curves.c
// turns the quiet samples into curves, and deduce.c reads the facts off the curves.
#ifndef PROBE_H
#define PROBE_H

#include "common/facts.h"

// The same, but when there are none it probes first, which takes seconds and says so on stderr.
struct facts probed_facts(void);
// The same, but when there are none it measures only the width, the three rates and the multiply's
// latency, within 0.3 s, in silence, and does not keep them.
struct facts quick_facts(void);

struct probe {
    struct facts facts; // Of each, the best reading that this machine has given.
    bool measured;      // Just now, rather than read from a file.
};

// Measures unless LAB_FACTS is set, or there are kept facts and none was timed on a shared core.
// With `again` it measures in any case.
struct probe probe_core(bool again);

#endif
