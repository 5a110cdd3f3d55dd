// The checks that are made outside the timing. Each ends the process at the first fault.
#ifndef CHECKS_H
#define CHECKS_H

#include "harness/run/child_state.h"

// The small sizes in rising order, from `index` 0; then 0.
size_t small_size(size_t index);
void check_small_sizes(const struct job *job);
// Checks the job's variants on one workload, and fills `checks`.
void check_variants(const struct job *job, const struct lab_data *data,
                    struct check checks[LAB_MAX_VARIANTS]);
// Catches a `yours` that remembers its answer. `report` has its check on `data`, whose input is
// then changed. A job that is untimed gets only the test for an old answer.
void check_new_inputs(const struct job *job, const struct lab_data *data,
                      const struct round_report *report);

#endif
