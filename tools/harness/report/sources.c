#include "harness/report/sources.h"

#include "base/gauge.h"
#include "base/machine.h"
#include "base/table.h"
#include "harness/request/identity.h"

static void describe_times(struct text *line, const struct experiment *experiments, size_t count) {
    const struct measurement *const found = &experiments->outcome.measurement;
    if (found->cycle_source == SOURCE_COUNTER)
        text_printf(line, "cycles from the hardware counter");
    else if (found->mismatch <= MISMATCH_USELESS)
        text_printf(line, "cycles calibrated (time over a cycle measured at %.2f GHz), as %s",
                    found->ghz, counter_lack(found->counter));
    else
        text_printf(line, "no cycles, as %s and calibration failed", counter_lack(found->counter));
    size_t fewest = SIZE_MAX, most = 0;
    bool one_layout = false;
    for (const struct experiment *one = experiments; one < experiments + count; one++) {
        one_layout |= one->outcome.one_layout;
        for (size_t i = 0; i < variant_count(); i++) {
            const size_t rounds = one->outcome.measurement.costs[i].rounds;
            fewest = one->job.chosen[i] && rounds < fewest ? rounds : fewest;
            most = one->job.chosen[i] && rounds > most ? rounds : most;
        }
    }
    text_printf(line, "; ns from the clock. Each is the median of %zu", fewest);
    if (most > fewest)
        text_printf(line, " to %zu", most);
    text_printf(line, " round%s%s%s; %s.", most == 1 ? "" : "s",
                one_layout ? " in forks of one process, which share its layout"
                           : " in fresh processes",
                count == 1 && found->rounds < USUAL_ROUNDS ? " (few, as each is slow)" : "",
                count == 1 ? "the interval is their spread" : "--csv has the intervals");
}

// The shown counts that came from `source`, such as "loads, stores"; NULL when there are none.
static char *counts_from(const struct experiment *experiment, const struct counting_plan *plan,
                         enum source source) {
    struct strings names = {0};
    for (enum metric metric = METRIC_INSTRUCTIONS; metric <= METRIC_CONTEXT_SWITCHES; metric++) {
        const struct result *const row =
            results_find(&experiment->results, experiment->results.items[0].variant, metric);
        if (row && row->source == source && shows_count(plan, metric))
            strings_add(&names, metric_label(metric));
    }
    char *const joined = names.count ? strings_join(&names, ", ") : NULL;
    strings_free(&names);
    return joined;
}

void print_sources(const struct experiment *experiments, size_t count,
                   const struct counting_plan *plan) {
    struct text line = {0};
    if (emulator_name())
        text_printf(&line,
                    "emulated by %s, so these times are meaningless. The results were checked.",
                    emulator_name());
    else
        describe_times(&line, experiments, count);
    print_wrapped(stdout, "Source: ", text_take(&line));

    char *const counted = counts_from(experiments, plan, SOURCE_COUNTER);
    if (counted)
        print_paragraph(stdout, "        ", "Counted on this machine: %s.", counted);
    free(counted);
    char *const simulated = counts_from(experiments, plan, SOURCE_SIMULATED);
    if (!simulated)
        return;
    char *const cache = geometry_describe(plan->geometry.l1);
    text_printf(&line,
                "Simulated by valgrind: %s, for one call that starts with %s L1d (%s) empty, "
                "and with no prefetcher.",
                simulated, plan->own_cache ? "this machine's" : "the given", cache);
    if (experiments->job.simulated_n != experiments->job.n)
        text_printf(&line,
                    " To be quick it simulated n = %zu, smaller than the %zu that was timed; "
                    "give a size to get both at it.",
                    experiments->job.simulated_n, experiments->job.n);
    print_wrapped(stdout, "        ", text_take(&line));
    free(cache);
    free(simulated);
}
