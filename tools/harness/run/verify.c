// --verify: checks each variant's result at the job's size and at the small ones, and times
// nothing.
#include "harness/run/verify.h"

#include "harness/report/faults.h"
#include "harness/run/supervise.h"

static bool verify(struct job job, bool name_right_ones) {
    job.untimed = true;
    struct fault faults[LAB_MAX_VARIANTS] = {0};
    supervise(&job, faults, &(struct round_report){0});
    for (size_t i = 0; i < LAB_MAX_VARIANTS && name_right_ones; i++)
        if (job.chosen[i])
            printf("%s %s\n", lab.variants[i].name, lab.own_code ? "runs" : "is right");
    return !report_faults(faults);
}

bool verify_quietly(const struct job *job) {
    return verify(*job, false);
}

bool run_verify(const struct job *job) {
    return verify(*job, true);
}
