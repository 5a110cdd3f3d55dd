#include "harness/report/warnings.h"

#include "common/emulator.h"
#include "common/gauge.h"
#include "common/machine.h"
#include "common/run_report.h"
#include "common/sibling.h"
#include "common/table.h"
#include "harness/request/identity.h"

#include <math.h>
#include <stdlib.h>

// When an empty call is 3% of a variant's, the loop's start and end are likely to be as much again.
static const double noticeable_call_share = 0.03;

#define disturbed(...) print_paragraph(stderr, "disturbed: ", __VA_ARGS__)

static bool lost_cpu(const struct measurement *found) {
    return found->cpu_share < LEAST_CPU_SHARE;
}

static bool doubts_cycle(const struct measurement *found) {
    return found->cycle_source == SOURCE_CALIBRATED && found->mismatch > MISMATCH_DOUBTFUL;
}

unsigned disturbances_of(const struct measurement *found) {
    if (emulator_name())
        return 0;
    return (unsigned)lost_cpu(found) << DISTURBED_LOST_CPU |
           (unsigned)(found->migrations > 0) << DISTURBED_MIGRATED |
           (unsigned)found->core_shared << DISTURBED_SIBLING |
           (unsigned)doubts_cycle(found) << DISTURBED_CALIBRATION |
           (unsigned)found->unsteady << DISTURBED_UNSTEADY;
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

static void report_crowding(const struct measurement *found) {
    struct strings crowded = {0}, timed = {0};
    for (size_t i = 0; i < variant_count(); i++) {
        if (found->costs[i].samples > 0)
            strings_add(&timed, lab.variants[i].name);
        if (found->costs[i].crowded)
            strings_add(&crowded, lab.variants[i].name);
    }
    char *const names =
        crowded.count < timed.count ? strings_join(&crowded, ", ") : copy_string("every variant");
    if (sibling_possible())
        disturbed("this core's other hardware thread was busy during nearly all samples of %s. "
                  "Such a value may read slow, so its interval reaches far below it. %s",
                  names,
                  machine_is_virtual()
                      ? "In a virtual machine the thread may be a neighbour's: run again in a "
                        "moment, or put LAB_PATIENCE=10 before the command to wait up to 10 s."
                      : "Close busy programs, and run again.");
    else
        disturbed("the core was rarely at its full speed during the samples of %s. Close busy "
                  "programs, plug in the charger, and run again.",
                  names);
    free(names);
    strings_free(&crowded);
    strings_free(&timed);
}

void report_machine(const struct measurement *found) {
    if (!is_disturbed(found))
        return;
    if (lost_cpu(found))
        disturbed("other work had this CPU for %.0f%% of the run. Close busy programs, or choose "
                  "another CPU with `tools/pin.sh -c CPU`.",
                  100 * (1 - found->cpu_share));
    if (found->migrations > 0)
        disturbed("the run moved between CPUs (moves: %zu). Pin it: ./tools/pin.sh ./bin/%s",
                  found->migrations, lab_number);
    if (found->core_shared)
        report_crowding(found);
    if (found->unsteady)
        disturbed("a variant's cost kept changing, so its interval is wide. Other programs may be "
                  "using the caches or the memory: close them, and run again.");
    if (doubts_cycle(found))
        disturbed("the two ways of timing a cycle differ by %.0f%%, so %s. Run again on a quiet "
                  "machine; under an emulator no timing means anything.",
                  100 * found->mismatch,
                  found->mismatch > MISMATCH_USELESS ? "no cycles are given"
                                                     : "the intervals are wider by that much");
}

static const char *why_loose(const struct measurement *found, bool on_predictor) {
    if (found->medians)
        return "Threads do not get the same cores each time.";
    if (found->uses_memory)
        return "This run reaches past L2, into the caches and memory that it shares with all other "
               "programs, and their speed changes by the second.";
    if (on_predictor)
        return "A loop of calls or branches can settle at one of several speeds for a whole run.";
    return "The samples are few, short or scattered.";
}

// A student reads the digits before the interval. A run that nothing disturbed can still be 20% off
// the next one, when its cost is set by what it shares with the rest of the machine.
static void report_loose_values(const struct measurement *found) {
    struct strings loose = {0};
    double widest = 0;
    bool on_predictor = false;
    for (size_t i = 0; i < variant_count(); i++) {
        const struct cost *const cost = &found->costs[i];
        const struct interval figure = isnan(cost->cycles.value) ? cost->ns : cost->cycles;
        const double reach = fmax(figure.high / figure.value, figure.value / figure.low) - 1;
        if (cost->samples > 0 && reach > MOST_UNSAID_ERROR) {
            strings_add(&loose, lab.variants[i].name);
            widest = fmax(widest, reach);
            on_predictor |= lab.variants[i].predictor_luck > MOST_UNSAID_ERROR;
        }
    }
    char *const names = strings_join(&loose, ", ");
    if (loose.count > 0)
        print_paragraph(stderr, "note: ",
                        "a rerun may differ by up to %.0f%% for %s, so go by the intervals. %s",
                        100 * widest, names, why_loose(found, on_predictor));
    free(names);
    strings_free(&loose);
}

void report_disturbances(const struct measurement *measurement, double elements) {
    fflush(stdout);
    report_machine(measurement);
    if (!is_disturbed(measurement) && !emulator_name())
        report_loose_values(measurement);
    double shortest_call_ns = INFINITY;
    for (size_t i = 0; i < variant_count() && !emulator_name(); i++) {
        const struct cost *const cost = &measurement->costs[i];
        if (cost->samples == 0)
            continue;
        shortest_call_ns = fmin(shortest_call_ns, cost->ns.value * elements);
        if (!isnan(cost->other_mode))
            print_paragraph(stderr, "note: ",
                            "%s ran at two speeds. Its figures are of the usual one; a smaller "
                            "group of samples took %.2f times as long.",
                            lab.variants[i].name, cost->other_mode);
    }
    if (measurement->empty_call_ns > noticeable_call_share * shortest_call_ns)
        print_paragraph(stderr, "note: ",
                        "the call itself, about %.1f ns, is taken out of the figures, but the "
                        "fastest variant takes only %.1f ns a call, so starting and ending its "
                        "loop count for much. A larger size shows the loop alone.",
                        measurement->empty_call_ns, shortest_call_ns);
}
