#include "harness/report/warnings.h"

#include "base/gauge.h"
#include "base/machine.h"
#include "base/run_report.h"
#include "base/table.h"
#include "harness/request/identity.h"

// When an empty call is 3% of a variant's, the loop's start and end are likely to be as much again.
static const double noticeable_call_share = 0.03;
// A run says so in words when a value may be further off than this.
static const double most_unsaid_error = 0.08;

#define disturbed(...) print_paragraph(stderr, "disturbed: ", __VA_ARGS__)

static bool doubts_cycle(const struct measurement *found) {
    return found->cycle_source == SOURCE_CALIBRATED && found->mismatch > MISMATCH_DOUBTFUL;
}

unsigned disturbances_of(const struct measurement *found) {
    if (emulator_name())
        return 0;
    unsigned disturbances = (unsigned)(found->migrations > 0) << DISTURBED_MIGRATED |
                            (unsigned)doubts_cycle(found) << DISTURBED_CALIBRATION;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        disturbances |= (unsigned)found->costs[i].lost_cpu << DISTURBED_LOST_CPU |
                        (unsigned)found->costs[i].shared_core << DISTURBED_SIBLING;
    return disturbances;
}

bool is_disturbed(const struct measurement *found) {
    return disturbances_of(found) != 0;
}

void report_emulator(void) {
    fflush(stdout);
    if (emulator_name())
        print_paragraph(stderr, "emulated: ",
                        "this ran under %s, so its times are meaningless. Build and run it on a "
                        "CPU of its own kind; --verify checks the results alone.",
                        emulator_name());
}

static void report_sharing(const struct measurement *found) {
    struct strings shared = {0};
    size_t timed = 0;
    for (size_t i = 0; i < variant_count(); i++) {
        timed += found->costs[i].rounds > 0;
        if (found->costs[i].shared_core)
            strings_add(&shared, lab.variants[i].name);
    }
    char *const names =
        shared.count < timed ? strings_join(&shared, ", ") : copy_string("every variant");
    disturbed("this core's other hardware thread was busy in nearly all rounds of %s, so such a "
              "value may read slow, and its interval is wide. %s",
              names,
              found->sibling_busy > 0.5
                  ? "The kernel saw a program there: close it, and run again."
                  : "In a virtual machine the thread may be a neighbour's: run again in a moment, "
                    "or put LAB_PATIENCE=10 before the command to wait up to 10 s.");
    free(names);
    strings_free(&shared);
}

void report_machine(const struct measurement *found) {
    const unsigned disturbances = disturbances_of(found);
    if (disturbances == 0)
        return;
    if (disturbances >> DISTURBED_LOST_CPU & 1)
        disturbed("other work had this CPU for %.0f%% of the run. Close busy programs, or choose "
                  "another CPU with `tools/pin.sh -c CPU`.",
                  100 * (1 - found->cpu_share));
    if (found->migrations > 0)
        disturbed("the run moved between CPUs (moves: %zu). Pin it: ./tools/pin.sh ./bin/%s",
                  found->migrations, lab_number);
    if (disturbances >> DISTURBED_SIBLING & 1)
        report_sharing(found);
    if (doubts_cycle(found))
        disturbed("the two ways of timing a cycle differ by %.0f%%, so %s. Run again on a quiet "
                  "machine; under an emulator no timing means anything.",
                  100 * found->mismatch,
                  found->mismatch > MISMATCH_USELESS ? "no cycles are given"
                                                     : "the intervals are wider by that much");
}

// A student reads the digits before the interval. A run that nothing disturbed can still be 20% off
// the next one, when its cost is set by what it shares with the rest of the machine.
static void report_loose_values(const struct measurement *found) {
    struct strings loose = {0};
    double widest = 0;
    for (size_t i = 0; i < variant_count(); i++) {
        const struct cost *const cost = &found->costs[i];
        const struct interval figure = isnan(cost->cycles.value) ? cost->ns : cost->cycles;
        const double reach = fmax(figure.high / figure.value, figure.value / figure.low) - 1;
        if (cost->rounds > 0 && reach > most_unsaid_error) {
            strings_add(&loose, lab.variants[i].name);
            widest = fmax(widest, reach);
        }
    }
    char *const names = strings_join(&loose, ", ");
    if (loose.count > 0)
        print_paragraph(
            stderr, "note: ", "a rerun may differ by up to %.0f%% for %s, so go by the intervals.",
            100 * widest, names);
    free(names);
    strings_free(&loose);
}

void report_disturbances(const struct measurement *measurement, double elements) {
    fflush(stdout);
    report_machine(measurement);
    if (!emulator_name())
        report_loose_values(measurement);
    double shortest_call_ns = INFINITY;
    for (size_t i = 0; i < variant_count() && !emulator_name(); i++)
        shortest_call_ns = fmin(shortest_call_ns, measurement->costs[i].ns.value * elements);
    if (measurement->empty_call_ns > noticeable_call_share * shortest_call_ns)
        print_paragraph(stderr, "note: ",
                        "the call itself, about %.1f ns, is taken out of the figures, but the "
                        "fastest variant takes only %.1f ns a call, so starting and ending its "
                        "loop count for much. A larger size shows the loop alone.",
                        measurement->empty_call_ns, shortest_call_ns);
}
