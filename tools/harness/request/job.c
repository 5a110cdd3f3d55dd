// A job is one measurement to be made: which variants, at what size, and how thoroughly. The
// command line gives one job, and a sweep makes many from it.
#include "harness/request/job.h"

bool job_has_variants(const struct job *job) {
    return memchr(job->chosen, true, sizeof job->chosen) != NULL;
}

struct job job_of_one(const struct job *job, size_t variant) {
    struct job one = *job;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        one.chosen[i] &= i == variant;
        one.only_checked[i] &= i == variant;
    }
    return one;
}

bool job_enters_kernel(const struct job *job) {
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        if (job->chosen[i] &&
            (lab.variants[i].scope != LAB_WARM_CALL || lab.variants[i].enters_kernel))
            return true;
    return false;
}

size_t job_threads(const struct job *job) {
    size_t most = 1;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        if (job->chosen[i] && lab.variants[i].threads > most)
            most = lab.variants[i].threads;
    return most;
}
