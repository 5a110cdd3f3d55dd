// Ranks' reports: their line, what is made of several, then damaged ones.
#include "cli/scale/gather.h"
#include "../unit/check.h"
#include "base/run_report.h"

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
        char *const line = rank_report_line(&report);
        text_printf(&out, "a banner\n%zu: %s", one->rank, line);
        free(line);
    }
    return text_take(&out);
}

static struct gathered gather_two(struct rank first, struct rank second, size_t of, size_t asked) {
    struct finished job = {.succeeded = true,
                           .out = lines_of((struct rank[]){first, second}, 2, of),
                           .err = copy_string("")};
    const struct gathered all = gather(&job, asked);
    finished_free(&job);
    return all;
}

static void check_failure(struct gathered all, const char *wanted) {
    CHECK(all.failure && strstr(all.failure, wanted) && isnan(all.seconds) && isnan(all.misses));
    free(all.failure);
}

int main(void) {
    const struct rank first = {0, "a", "0", 10, 2, 100};
    struct gathered all = gather_two(first, (struct rank){1, "a", "1", 15, 3, 300}, 2, 2);
    CHECK(all.seconds == 3 && all.misses == 200 && all.references == 1000 && all.checksum == 0.5);
    CHECK(all.cores == 2 && !all.crowded && !all.failure);

    // One core, in turns: neither rank's own time is the job's.
    all = gather_two(first, (struct rank){1, "a", "0", 12, 3, NAN}, 2, 2);
    CHECK(all.seconds == 5 && all.cores == 1 && all.crowded && isnan(all.misses));
    // Two hosts have their own cores and their own clocks.
    all = gather_two(first, (struct rank){1, "b", "0", 9000, 1, 0}, 2, 2);
    CHECK(all.seconds == 2 && all.cores == 2 && !all.crowded);

    check_failure(gather_two(first, (struct rank){2, "a", "1", 0, 1, 0}, 4, 4),
                  "from rank 1, rank 3");
    check_failure(gather_two(first, first, 1, 2), "did not number the ranks");

    char *const sound = lines_of((struct rank[]){first, {1, "a", "0,1", 15, 3, 300}}, 2, 2);
    size_t failures = 0;
    for (int i = 0; i < 2000; i++) {
        struct finished job = {.succeeded = true, .out = mutate(sound), .err = mutate(sound)};
        all = gather(&job, 2);
        CHECK(!all.failure == !isnan(all.seconds));
        failures += all.failure != NULL;
        free(all.failure);
        finished_free(&job);
    }
    CHECK(failures > 0 && failures < 2000);
    free(sound);
    return 0;
}
