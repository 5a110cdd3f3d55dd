// A job, and the times, counts and faults that came of it. Timing it takes these steps:
//
//     run/experiment.c   adds rounds until they agree
//     run/supervise.h    starts a fresh process for each round, and watches it
//     run/thread_pool.h  starts the threads, if a variant has any
//     time/sampler.h     checks each variant, and takes dozens of short samples of it
//     time/round.h       finds which samples were quiet, and takes their median
//     count/events.h     counts loads, misses and the like, where the hardware can
//     time/estimate.h    gives costs and speedups their intervals, from the rounds' spread
//
// docs/method.md gives the rules in one place.
#ifndef EXPERIMENT_H
#define EXPERIMENT_H

#include "harness/count/simulate.h"
#include "harness/run/child_state.h"

struct experiment {
    struct job job; // Its chosen variants are those that have results.
    struct results results;
    struct fault faults[LAB_MAX_VARIANTS];
    struct measurement measurement;      // Of the chosen variants.
    uint64_t returned[LAB_MAX_VARIANTS]; // By each variant's checked call.
    bool one_layout;                     // The rounds had to be forks of one process.
};

// `report` gets any variant that has to be left out.
struct experiment experiment_time(struct job job, struct run_report *report);
// Adds the counts that should be shown and that the hardware did not give, simulated at the job's
// `simulated_n`. It does nothing when there are none.
void experiment_simulate(struct experiment *experiment, struct counting_plan *plan);

#endif
