// The hardware path, on scripted readings. LAB_SYSROOT must describe a hybrid CPU.
#include "common/counter.h"
#include "../unit/check.h"
#include "../unit/scripted_seam.h"
#include "harness/count/known_loop.h"

#include <errno.h>

enum { KNOWN_LOOP = COUNTER_TRIAL_CYCLES };

static enum counter_state open_with(struct script scripted) {
    script = scripted;
    struct counter counter;
    const enum counter_state state = counter_open_cycles(&counter);
    counter_close(&counter);
    CHECK(script.closed == script.opened);
    return state;
}

static bool allows(enum metric event, double each) {
    return known_loop_allows(event, each * KNOWN_ITERATIONS);
}

static void check_known_loop(void) {
    CHECK(allows(METRIC_LOADS, 2.02) && allows(METRIC_STORES, 1.01));
    CHECK(!allows(METRIC_LOADS, 3) && !allows(METRIC_STORES, 3)); // One event counts both.
    CHECK(allows(METRIC_BRANCH_MISSES, 0.5) && !allows(METRIC_BRANCH_MISSES, 2));
    for (enum metric event = METRIC_INSTRUCTIONS; event <= METRIC_BRANCH_MISSES; event++)
        CHECK(!allows(event, NAN) && allows(event, 0) == (event == METRIC_LLC_MISSES));
}

int main(void) {
    check_known_loop();
    // On the performance cores throughout, then half on each kind.
    CHECK(open_with((struct script){.steps = {{0, 900, 0}, {KNOWN_LOOP, 900, 900}}}) ==
          COUNTER_WORKS);
    CHECK(script.opened == 2 && script.configs[0] == 10ULL << 32 &&
          script.configs[1] == 4ULL << 32);
    CHECK(open_with((struct script){
              .steps = {{KNOWN_LOOP / 2, 900, 450}, {KNOWN_LOOP / 2, 900, 450}}}) == COUNTER_WORKS);

    setenv("LAB_SYSROOT", "/nonexistent", 1);
    CHECK(open_with((struct script){.steps = {{KNOWN_LOOP / 4, 1000, 250}}}) == COUNTER_WORKS);
    CHECK(script.opened == 1 && script.configs[0] == 0);
    CHECK(open_with((struct script){.steps = {{0, 900, 900}}}) == COUNTER_IMPLAUSIBLE);
    CHECK(open_with((struct script){.steps = {{KNOWN_LOOP * 3 / 4, 900, 900}}}) ==
          COUNTER_IMPLAUSIBLE);
    CHECK(open_with((struct script){.error = ENOENT}) == COUNTER_ABSENT);
    CHECK(open_with((struct script){.error = EACCES}) == COUNTER_FORBIDDEN);
    CHECK(open_with((struct script){.error = EPERM}) == COUNTER_FORBIDDEN);

    CHECK(open_with((struct script){.error = PERF_SEAM_NOT_BUILT}) == COUNTER_NOT_BUILT);

    struct counter misses;
    script = (struct script){0};
    CHECK(counter_open(&misses, METRIC_L1D_MISSES) == COUNTER_WORKS &&
          script.configs[0] == 0x10000);

    const struct perf_reading before = {5000, 100, 100};
    const struct count scaled = count_between(before, (struct perf_reading){5300, 500, 200});
    CHECK(scaled.value == 1200 && scaled.share == 0.25);
    CHECK(isnan(whole_count(before, (struct perf_reading){5300, 500, 480})));
    CHECK(whole_count(before, (struct perf_reading){5300, 500, 500}) == 300);
    CHECK(isnan(count_between(before, (struct perf_reading){5000, 500, 100}).value));
    CHECK(isnan(count_between(before, (struct perf_reading){0}).value));
    CHECK(isnan(count_between((struct perf_reading){0}, before).value));
    return 0;
}
