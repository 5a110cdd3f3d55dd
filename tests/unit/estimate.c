// The estimator, on recordings from real machines (tests/fixtures/README.md), and on the same with
// made-up trouble added. chain1 takes 4 cycles an element on each core, and chain4 1.
#include "harness/time/estimate.h"
#include "common/sibling.h"
#include "replay.h"

enum { CHAIN1, SPLIT, CHAIN4, CHAIN8, ELEMENTS = 2048 };

static bool holds(struct interval interval, double value) {
    return interval.low <= value && value <= interval.high;
}

// The changes that can be made to a recording. Each is given every sample in turn, with the reading
// before it.
typedef void change(struct sample *sample, struct gauge_reading *reading, size_t at);

static struct recording recorded(const char *name) {
    char *const path = format_string("samples/%s.txt", name), *const text = fixture(path);
    const struct recording recording = recording_from(text);
    free(text);
    free(path);
    return recording;
}

static struct measurement replay(const char *name, change *apply) {
    struct recording recording = recorded(name);
    for (size_t i = 0; apply && i < recording.samples.count; i++) {
        struct sample *const sample = &recording.samples.items[i];
        apply(sample, &recording.readings.items[sample->reading], i);
    }
    const struct measurement found = estimate(&recording);
    recording_free(&recording);
    return found;
}

static struct measurement quiet_with(change *apply) {
    return replay("ice-lake-chains-quiet", apply);
}

static void check_truth(struct measurement found, size_t fast) {
    CHECK(near(found.costs[CHAIN1].cycles.value, 4, 0.005));
    CHECK(near(found.costs[fast].cycles.value, 1, 0.015));
    CHECK(holds(found.costs[CHAIN1].cycles, 4) && isnan(found.costs[CHAIN1].other_mode));
    CHECK(found.cycle_source == SOURCE_CALIBRATED && !found.core_shared && !found.unsteady);
}

static void interrupt_some(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading;
    sample->ns *= at % 4 ? 1 : 2 + (double)below(50);
}

// An interrupt hits every other timing of the cycle, and spares the samples.
static void slow_some_cycles(struct sample *sample, struct gauge_reading *reading, size_t at) {
    static size_t timings;
    (void)sample, (void)at;
    if (!isnan(reading->add_ns) && timings++ % 2) {
        reading->add_ns *= 1.2;
        reading->multiply_ns *= 1.2;
    }
}

static void halve_clock_later(struct sample *sample, struct gauge_reading *reading, size_t at) {
    const double factor = at > 100 ? 2 : 1;
    sample->ns *= factor;
    *reading = (struct gauge_reading){reading->at_ns, factor * reading->window_ns,
                                      factor * reading->add_ns, factor * reading->multiply_ns,
                                      factor * reading->loop_ns};
}

static void count_one_variant(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading, (void)at;
    sample->cycles = sample->variant == CHAIN1 ? 7.0 * ELEMENTS : NAN;
}

static void check_quiet_runs(void) {
    const struct measurement found = quiet_with(NULL);
    check_truth(found, CHAIN4);
    CHECK(found.costs[CHAIN1].cycles.high / found.costs[CHAIN1].cycles.low < 1.02);
    CHECK(found.costs[CHAIN8].samples == 0 && isnan(found.costs[CHAIN8].cycles.value));
    CHECK(isnan(found.speedups[CHAIN1][CHAIN8].value));
    // With the call's own cost left in, this reads 3.95.
    CHECK(near(found.speedups[CHAIN1][CHAIN4].value, 4, 0.01));
    CHECK(holds(found.speedups[CHAIN1][SPLIT], 1));
    check_truth(replay("zen-3-chains-quiet", NULL), CHAIN8);
    check_truth(replay("zen-3-chains-quiet", halve_clock_later), CHAIN8);
    check_truth(replay("zen-3-chains-quiet", slow_some_cycles), CHAIN8);
    check_truth(quiet_with(interrupt_some), CHAIN4);
    check_truth(quiet_with(count_one_variant), CHAIN4);
}

// As on a core whose threads each fetch for themselves, so that the empty loop shows nothing.
static void blind_loop(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)sample, (void)at;
    reading->loop_ns = reading->add_ns;
}

// The idle level of 20,000 made-up signs, whose windows are spread evenly over a range.
static double level_among(double least, double most, double loop_cycles, bool possible) {
    static struct sibling_sign signs[20000];
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        signs[i] =
            (struct sibling_sign){least + (most - least) * (double)below(1000) / 1000, loop_cycles};
    return sibling_idle_level(signs, COUNT_OF(signs), possible);
}

static void check_idle_levels(void) {
    CHECK(near(level_among(2.7, 2.72, 1, true), 2.71, 0.005));
    CHECK(isnan(level_among(5.1, 5.15, 2, true))); // A sibling that runs one tight loop.
    CHECK(isnan(level_among(3.2, 6, 1, true)));    // One that the empty loop does not show.
    // A small core with one thread may take two cycles over any loop.
    CHECK(near(level_among(5.1, 5.15, 2, false), 5.12, 0.005));
}

// A sibling takes more from one loop than from another.
static void spare_second(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading, (void)at;
    sample->ns *= sample->variant == 1 ? 0.7 : 1;
}

static void check_siblings(void) {
    // The sibling was busy for all but a twentieth of the samples, and only those give the truth.
    struct measurement found = replay("ice-lake-chains-lulls", NULL);
    CHECK(!found.core_shared && near(found.costs[CHAIN4].cycles.value, 1.009, 0.002));
    CHECK(found.costs[CHAIN4].cycles.high < 1.04);

    change *const loops[] = {NULL, blind_loop};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        found = replay("ice-lake-chains-no-rest", loops[i]);
        CHECK(found.core_shared && found.costs[CHAIN4].cycles.value > 1.05);
        CHECK(holds(found.costs[CHAIN4].cycles, 1.009) && holds(found.costs[CHAIN1].cycles, 4));
        CHECK(holds(found.speedups[CHAIN1][CHAIN4], 3.97));
    }
    found = replay("zen-3-chains-no-rest", NULL);
    CHECK(found.core_shared && holds(found.costs[CHAIN8].cycles, 1.006));

    // Calls of 4 and 15 ms, which a sibling that never rested made twice as slow.
    const struct measurement alone = replay("ice-lake-long-quiet", NULL);
    found = replay("ice-lake-long-no-rest", NULL);
    CHECK(!alone.core_shared && found.core_shared);
    for (size_t i = 0; i < 2; i++)
        CHECK(found.costs[i].cycles.value > 2 * alone.costs[i].cycles.value &&
              holds(found.costs[i].cycles, alone.costs[i].cycles.value));
    found = replay("ice-lake-long-no-rest", spare_second);
    CHECK(holds(found.speedups[0][1], alone.speedups[0][1].value));
}

static void spare_loop(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)sample, (void)at;
    reading->loop_ns = reading->multiply_ns / 3;
}

// Its clock wanders by 0.6%, and its sibling slows the empty loop by only 4 to 17%.
static void check_zen_5(void) {
    struct measurement found = replay("zen-5-chains-quiet", NULL);
    const struct interval chain1 = found.costs[CHAIN1].cycles;
    CHECK(!found.core_shared && holds(chain1, 4) && chain1.high < 1.02 * chain1.value);
    CHECK(holds(found.speedups[CHAIN1][SPLIT], 1) && found.speedups[CHAIN1][SPLIT].high < 1.02);
    CHECK(near(found.costs[CHAIN8].cycles.value, 0.6, 0.02));
    const char *const busy[] = {"zen-5-chains-no-rest", "zen-5-chains-steady"};
    for (size_t i = 0; i < COUNT_OF(busy); i++) {
        found = replay(busy[i], NULL);
        CHECK(found.core_shared && found.costs[CHAIN4].cycles.value > 1.06);
        CHECK(holds(found.costs[CHAIN4].cycles, 1.02));
    }
    // This one slowed the chain of adds by 7%, which is sign enough.
    CHECK(replay("zen-5-chains-steady", spare_loop).core_shared);
}

static void fifth_fast(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading;
    sample->ns *= at % 5 ? 1 : 0.7;
}

static void fifth_slow(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading;
    sample->ns *= at % 5 ? 1 : 1.5;
}

static void smear(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading;
    sample->ns *= 1 + (double)(at * 37 % 100) / 100;
}

static void check_modes(void) {
    struct cost cost = quiet_with(fifth_fast).costs[CHAIN1];
    CHECK(near(cost.cycles.value, 4, 0.005) && near(cost.other_mode, 0.7, 0.01));
    cost = quiet_with(fifth_slow).costs[CHAIN1];
    CHECK(near(cost.cycles.value, 4, 0.005) && near(cost.other_mode, 1.5, 0.01));
    CHECK(cost.cycles.high < 4.1); // A mode that never lasts would not be a rerun's either.
    const struct measurement found = quiet_with(smear);
    CHECK(found.unsteady && isnan(found.costs[CHAIN1].other_mode));
    CHECK(holds(found.costs[CHAIN1].cycles, 4));
}

// Each value that must be held is the median of the undisturbed among 20 such runs.
static void check_luck(void) {
    // One variant took 1.0 or 1.5 cycles, for whole turns. In this run it was mostly 1.5.
    struct measurement found = replay("zen-5-two-speeds", NULL);
    const struct interval cycles = found.costs[1].cycles;
    CHECK(near(cycles.value, 1.5, 0.01) && holds(cycles, 1.006) && cycles.high < 1.6);
    CHECK(holds(found.speedups[2][1], 1.57) && holds(found.speedups[1][2], 1 / 1.57));

    // Two runs of a loop over L3 that are 7% apart, though the samples of each agree within 1%.
    CHECK(holds(replay("zen-5-l3-fast", NULL).costs[0].cycles, 2.64));
    CHECK(holds(replay("zen-5-l3-slow", NULL).costs[0].cycles, 2.64));

    struct recording recording = recorded("ice-lake-chains-quiet");
    recording.predictor_luck[SPLIT] = 0.1;
    found = estimate(&recording);
    recording_free(&recording);
    CHECK(holds(found.costs[SPLIT].cycles, 4.39) && !holds(found.costs[CHAIN1].cycles, 4.1));
    CHECK(holds(found.speedups[CHAIN1][SPLIT], 1.1) && found.speedups[CHAIN1][CHAIN4].high < 4.1);
}

static void emulate(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)sample, (void)at;
    reading->add_ns /= 5;
}

static void count_most(struct sample *sample, struct gauge_reading *reading, size_t at) {
    (void)reading;
    sample->cycles = at % 3 ? 7.0 * ELEMENTS : NAN;
}

static void check_sources(void) {
    struct measurement found = quiet_with(emulate);
    CHECK(isnan(found.costs[CHAIN1].cycles.value) && found.costs[CHAIN1].ns.value > 0);
    CHECK(near(found.speedups[CHAIN1][CHAIN4].value, 4, 0.02));
    found = quiet_with(count_most);
    CHECK(found.cycle_source == SOURCE_COUNTER && near(found.costs[CHAIN1].cycles.value, 7, 0.002));
}

int main(void) {
    check_quiet_runs();
    check_idle_levels();
    check_siblings();
    check_zen_5();
    check_modes();
    check_luck();
    check_sources();
    // Two runs of one loop over 32 MiB, a minute apart. They meet, which their scatter alone
    // denies.
    const struct interval fast = replay("ice-lake-memory-fast", NULL).costs[0].cycles;
    const struct interval slow = replay("ice-lake-memory-slow", NULL).costs[0].cycles;
    CHECK(slow.value > 1.2 * fast.value && holds(fast, 9.8) && holds(slow, 9.8));
    return 0;
}
