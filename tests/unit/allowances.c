// What an interval allows for besides the scatter, on made-up recordings that have next to none.
// Each check names a rerun that the interval must hold, and one that it must not.
#include "check.h"
#include "harness/time/estimate.h"

static const double cycle_ns = 0.25;

// Two variants that take turns on a core of their own.
struct made_up {
    double call_ns;
    size_t samples;       // Of each.
    double second;        // The second's time as a multiple of the first's; 0 for the same.
    double jitter, drift; // Within each stretch of the run, and from its start to its end.
    double second_drift;  // Of the second alone.
    double mismatch, empty_call_ns, rounding_ns;
    bool uses_memory, threaded, half_busy;
    bool busy_round_first; // The sibling is busy from just before each call of the first.
    bool idle_by_chance;   // It is busy but for the readings that are right next to a call.
    bool
        one_lull; // It is busy, and slows the chain of adds by 2%, but for the first 1% of the run.
};

static void add_readings(struct recording *recording, struct made_up run, bool busy,
                         double *at_ns) {
    for (int i = 0; i < 16; i++)
        APPEND(struct gauge_reading, &recording->readings,
               (struct gauge_reading){(*at_ns)++,
                                      (busy || (run.idle_by_chance && i % 15) ? 5 : 2.7) * cycle_ns,
                                      cycle_ns * (1 + (busy && run.one_lull ? 0.02 : run.mismatch)),
                                      3 * cycle_ns, cycle_ns});
}

static struct measurement measured(struct made_up run) {
    struct recording recording = {.elements = 1,
                                  .empty_call_ns = run.empty_call_ns,
                                  .rounding_ns = {run.rounding_ns},
                                  .may_have_sibling = true,
                                  .uses_memory = run.uses_memory,
                                  .threaded = run.threaded};
    double at_ns = 0;
    add_readings(&recording, run, false, &at_ns);
    for (size_t i = 0; i < 2 * run.samples; i++) {
        const size_t variant = i % 2, round = i / 2;
        const double ns = run.call_ns * (variant && run.second > 0 ? run.second : 1) *
                          (1 + run.jitter * (double)(round % 5) / 2) *
                          (1 + (run.drift + (double)variant * run.second_drift) * (double)round /
                                   (double)run.samples);
        if (run.busy_round_first && variant == 0) {
            at_ns += 2 * ns;
            add_readings(&recording, run, true, &at_ns);
        }
        APPEND(struct sample, &recording.samples,
               (struct sample){variant, recording.readings.count - 1, ns, NAN});
        at_ns += ns;
        const bool busy =
            run.one_lull ? 100 * round >= run.samples : run.half_busy && i >= run.samples;
        add_readings(&recording, run, busy, &at_ns);
    }
    const struct measurement found = estimate(&recording);
    recording_free(&recording);
    return found;
}

// Whether the interval reaches at least `least` each way, as a fraction, and less than `most`.
static bool reaches(struct interval interval, double least, double most) {
    const double up = interval.high / interval.value - 1, down = interval.value / interval.low - 1;
    const bool right = fmin(up, down) >= least && fmax(up, down) < most;
    if (!right)
        fprintf(stderr, "it reaches %g down and %g up\n", down, up);
    return right;
}

static struct interval cycles_of(struct made_up run) {
    return measured(run).costs[0].cycles;
}

static void check_costs(void) {
    struct measurement found = measured((struct made_up){.call_ns = 8000, .samples = 200});
    CHECK(reaches(found.costs[0].cycles, 0.004, 0.01)); // The code lands elsewhere.
    CHECK(reaches(found.speedups[0][1], 0.004, 0.01));
    CHECK(reaches(found.costs[0].ns, 0.05, 0.06)); // 2.85 GHz in place of 3.
    CHECK(reaches(found.speedups[1][1], 0, 1e-9) && found.speedups[1][1].value == 1);

    // The clock moves inside a long call; three samples say little; the two chains disagree.
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 5e6, .samples = 200}), 0.02, 0.04));
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 8000, .samples = 3}), 0.02, 0.06));
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 8000, .samples = 200, .mismatch = 0.02}),
                  0.02, 0.04));
    // They do not, beside the samples that are used.
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 8000, .samples = 5000, .one_lull = true}),
                  0.004, 0.01));

    // A call's own cost is taken out, and may have overlapped the work. One timed alone is rounded.
    const struct interval tiny =
        cycles_of((struct made_up){.call_ns = 22, .samples = 200, .empty_call_ns = 2});
    CHECK(near(tiny.value, 20 / cycle_ns, 1e-9) && reaches(tiny, 0.1, 0.12));
    found =
        measured((struct made_up){.call_ns = -1, .samples = 200, .jitter = -8, .empty_call_ns = 2});
    CHECK(found.costs[0].cycles.low > 0 && isfinite(found.speedups[0][1].high) && !found.unsteady);
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 400, .samples = 200, .rounding_ns = 40}),
                  0.1, 0.12));

    // A loop that scatters may have been lucky, and far more so on large data. There, so may a
    // steady one.
    found = measured(
        (struct made_up){.call_ns = 8000, .samples = 200, .jitter = 0.01, .uses_memory = true});
    CHECK(reaches(found.costs[0].cycles, 0.17, 0.22) && reaches(found.speedups[0][1], 0.04, 0.1));
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 8000, .samples = 200, .jitter = 0.01}),
                  0.05, 0.07));
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 8000, .samples = 200, .uses_memory = true}),
                  0.05, 0.06));

    // Threads get other cores, and a short call shows the time to hand it over.
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 5e5, .samples = 200, .threaded = true}),
                  0.15, 0.2));
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 5000, .samples = 200, .threaded = true}),
                  0.35, 0.6));
    const struct interval fought =
        cycles_of((struct made_up){.call_ns = 5e5, .samples = 200, .jitter = 1, .threaded = true});
    CHECK(near(fought.value, 2 * 5e5 / cycle_ns, 1e-9));

    // A sibling that was busy for half of the run may have been busy inside any call of 50 ms.
    const struct interval blind =
        cycles_of((struct made_up){.call_ns = 50e6, .samples = 40, .half_busy = true});
    CHECK(blind.low < blind.value / 1.25 && blind.high < blind.value * 1.05);
    CHECK(reaches(cycles_of((struct made_up){.call_ns = 8000, .samples = 200, .half_busy = true}),
                  0, 0.01));

    CHECK(measured((struct made_up){.call_ns = 5e6, .samples = 40, .idle_by_chance = true})
              .core_shared);
}

static void check_speedups(void) {
    // A speedup allows for a sibling that met only one variant, for few samples, and for a variant
    // that slowed while the other did not.
    struct measurement found =
        measured((struct made_up){.call_ns = 8000, .samples = 200, .busy_round_first = true});
    CHECK(found.costs[0].crowded && !found.costs[1].crowded);
    CHECK(found.speedups[0][1].low < 0.9 && found.speedups[0][1].high < 1.01);
    CHECK(reaches(measured((struct made_up){.call_ns = 8000, .samples = 3}).speedups[0][1], 0.03,
                  0.08));
    found = measured((struct made_up){.call_ns = 8000, .samples = 200, .second_drift = 0.2});
    CHECK(reaches(found.speedups[0][1], 0.08, 0.2));

    found = measured((struct made_up){.call_ns = 5e5, .samples = 200, .threaded = true});
    CHECK(reaches(found.speedups[0][1], 0.15, 0.2)); // Only one may mind where its threads are.

    // Both variants slow by 20% during the run. Their costs overlap, but the pairs are 4% apart.
    found =
        measured((struct made_up){.call_ns = 8000, .samples = 200, .second = 1.04, .drift = 0.2});
    CHECK(found.costs[1].cycles.low < found.costs[0].cycles.value);
    CHECK(found.speedups[1][0].low > 1 && found.speedups[0][1].high < 1);
}

int main(void) {
    check_costs();
    check_speedups();
    return 0;
}
