// Ranks' reports: their line, what is made of several, then damaged ones.
#include "../unit/check.h"
#include "cli/scale/job.h"
#include "common/run_report.h"

struct rank {
    size_t rank;
    const char *host, *cores;
    double start, seconds, misses;
};

static char *lines_of(const struct rank *ranks, size_t count, size_t of) {
    struct text out = {0};
    for (const struct rank *one = ranks; one < ranks + count; one++) {
        struct rank_report report = {one->rank, of,   8,           2,  one->start, one->seconds,
                                     0.25,      1000, one->misses, "", ""};
        snprintf(report.host, sizeof report.host, "%s", one->host);
        snprintf(report.cores, sizeof report.cores, "%s", one->cores);
        text_printf(&out, "a banner\n%zu: %s", one->rank, rank_report_line(&report));
    }
    return text_take(&out);
}

static struct finished job_of(struct rank first, struct rank second, size_t of) {
    return (struct finished){.succeeded = true,
                             .out = lines_of((struct rank[]){first, second}, 2, of),
                             .err = copy_string("")};
}

static struct job_figures gather_two(struct rank first, struct rank second) {
    const struct finished job = job_of(first, second, 2);
    struct job_figures all;
    CHECK(gather(&job, 2, &all, NULL));
    return all;
}

static void check_failure(struct finished job, size_t ranks, const char *wanted) {
    struct job_figures all;
    const char *error;
    CHECK(!gather(&job, ranks, &all, &error) && strstr(error, wanted));
    CHECK(isnan(all.seconds) && isnan(all.misses));
}

int main(void) {
    const struct rank first = {0, "a", "0", 10, 2, 100};
    struct job_figures all = gather_two(first, (struct rank){1, "a", "1", 15, 3, 300});
    CHECK(all.seconds == 3 && all.misses == 200 && all.references == 1000 && all.checksum == 0.5);
    CHECK(all.cores == 2 && !all.oversubscribed);

    // One core, one after the other: neither rank's own time is the job's.
    all = gather_two(first, (struct rank){1, "a", "0", 12, 3, NAN});
    CHECK(all.seconds == 5 && all.cores == 1 && all.oversubscribed && isnan(all.misses));
    // Two hosts have their own cores and their own clocks.
    all = gather_two(first, (struct rank){1, "b", "0", 9000, 1, 0});
    CHECK(all.seconds == 2 && all.cores == 2 && !all.oversubscribed);

    check_failure(job_of(first, (struct rank){2, "a", "1", 0, 1, 0}, 4), 4, "from rank 1, rank 3");
    check_failure(job_of(first, first, 1), 2, "did not number the ranks");

    char *const whole = lines_of((struct rank[]){first, {1, "a", "0,1", 15, 3, 300}}, 2, 2);
    size_t failures = 0;
    for (int i = 0; i < 2000; i++) {
        const struct finished job = {.succeeded = true, .out = mutate(whole), .err = mutate(whole)};
        const bool ok = gather(&job, 2, &all, NULL);
        CHECK(ok == !isnan(all.seconds));
        failures += !ok;
    }
    CHECK(failures > 0 && failures < 2000);
    return 0;
}
