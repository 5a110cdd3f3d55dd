// Before anything is timed, every variant is checked at a few small sizes. They find the remainder
// that an unrolled loop forgot, and they are small enough to work through by hand.
#include "harness/run/small_sizes.h"

#include "harness/data/workload.h"
#include "harness/request/availability.h"
#include "harness/run/call.h"

// A user's own function was written for the size that the user gives, and has no expect.
size_t small_size(size_t index) {
    static const size_t sizes[] = {1, 2, 3, 7, 8, 13, 32, 67};
    if (index >= COUNT_OF(sizes) || lab.own_code)
        return 0;
    return sizes[index] * (lab.granule ? lab.granule : 1);
}

void check_variants(const struct job *job, const struct lab_data *data) {
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        if ((!job->chosen[i] && !job->only_checked[i]) || !can_run_at(i, data->n))
            continue;
        const uint64_t expected = check_prepare(i, data);
        variant_begins(i, data->n);
        check_finish(i, data, call_of(i)(data), expected);
    }
}

static void check_and_destroy(const struct job *job, const struct lab_data *data) {
    check_variants(job, data);
    workload_destroy(data);
}

void check_small_sizes(const struct job *job) {
    for (size_t i = 0; small_size(i) > 0; i++)
        check_and_destroy(job, workload_create_small(job, small_size(i)));
    // valgrind's copy checks nothing, so its size is checked here.
    struct job simulated = *job;
    simulated.n = job->simulated_n;
    if (simulated.n > 0 && simulated.n != job->n)
        check_and_destroy(job, workload_create(&simulated));
}
