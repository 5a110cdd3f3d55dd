// Measures a job by rerunning it: in rounds, each a fresh process.
#ifndef ROUNDS_H
#define ROUNDS_H

#include "harness/run/board.h"
#include "harness/time/estimate.h"

struct outcome {
    struct fault faults[LAB_MAX_VARIANTS];
    struct measurement measurement; // Of the chosen variants that have no fault.
    // Why none of a variant's rounds showed what it is for; NULL if some did.
    const char *void_reasons[LAB_MAX_VARIANTS];
    uint64_t first_results[LAB_MAX_VARIANTS]; // What each variant's checked call returned.
    bool one_layout;                          // The rounds had to be forks of one process.
};

struct outcome run_rounds(struct job job);

#endif
