// A job, and the times, counts and faults that came of it.
#ifndef EXPERIMENT_H
#define EXPERIMENT_H

#include "harness/count/plan.h"
#include "harness/run/rounds.h"

struct experiment {
    struct job job; // Its chosen variants are those that have results.
    struct outcome outcome;
    struct results results;
};

struct experiment experiment_time(struct job job, const struct counting_plan *plan);
// Adds the counts that should be shown and that the hardware did not give, simulated at the job's
// `simulated_n`. It does nothing when there are none.
void experiment_simulate(struct experiment *experiment, struct counting_plan *plan);
// Adds its results and disturbances to this run's report.
void experiment_record(const struct experiment *experiment);

#endif
