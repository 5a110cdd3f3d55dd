// Where a run's counts of loads, misses and the like come from.
//
// The CPU's own counters are best, but most virtual machines have none. Then valgrind runs the
// variant on a simulated cache instead, 50 times slower, and the table says so. One plan lasts a
// whole run, and remembers what went wrong so that it is said once, at the end.
#include "harness/count/plan.h"

#include "base/machine.h"
#include "base/process.h"
#include "base/table.h"
#include "harness/count/events.h"
#include "harness/data/workload.h"

#include <dlfcn.h>

static char *why_no_valgrind(void) {
    char *const path = find_program("valgrind");
    const bool installed = path;
    free(path);
    if (!installed)
        return format_string("valgrind is not installed. %s", valgrind_remedy());
    // These three take over the address space, as valgrind does.
    if (dlsym(RTLD_DEFAULT, "__asan_init") || dlsym(RTLD_DEFAULT, "__tsan_init") ||
        dlsym(RTLD_DEFAULT, "__msan_init"))
        return copy_string("valgrind cannot run a program that was built with a sanitizer. Build "
                           "it again without -fsanitize.");
    return NULL;
}

struct counting_plan plan_counting(const struct options *options) {
    const bool own_cache = options->cache.bytes == 0;
    const struct counting_plan plan = {.counting = options->counting,
                                       .own_cache = own_cache,
                                       .geometry =
                                           geometry_choose(own_cache ? NULL : &options->cache),
                                       .why_no_valgrind = why_no_valgrind()};
    if (plan.counting == COUNT_SIMULATED && plan.why_no_valgrind)
        fail(STATUS_FAILED, "cannot simulate, as %s", plan.why_no_valgrind);
    return plan;
}

bool finish_counting(struct counting_plan *plan) {
    fflush(stdout);
    if (plan->simulated && *plan->geometry.caveats)
        print_wrapped(stderr, "note: ", plan->geometry.caveats);
    if (plan->missed)
        print_paragraph(stderr,
                        "note: ", "counts are missing, as the hardware does not give them and %s",
                        plan->why_no_valgrind);
    const bool failed = plan->failure && !(emulator_name() && plan->counting == COUNT_AS_NEEDED);
    if (failed)
        complain("%s", plan->failure);
    else if (plan->failure)
        print_wrapped(stderr, "note: ", "counts are missing, as valgrind cannot run this program.");
    free(plan->geometry.caveats);
    free(plan->why_no_valgrind);
    free(plan->failure);
    return !failed;
}

// Whatever else a lab shows, --simulate and --cache are seen to do something.
bool shows_count(const struct counting_plan *plan, enum metric metric) {
    const unsigned simulable = count_bit(LAST_HARDWARE_EVENT + 1) - 1;
    unsigned shown = lab.counts;
    if (plan->counting == COUNT_SIMULATED && (!(shown & simulable) || !plan->own_cache))
        shown |= LAB_L1D_MISSES;
    if (plan->counting == COUNT_SIMULATED && lab.counts == 0)
        shown |= LAB_INSTRUCTIONS;
    const bool free_of_charge = metric > LAST_HARDWARE_EVENT;
    return shown & count_bit(metric) && (plan->counting != COUNT_NOTHING || free_of_charge);
}

size_t quick_size(size_t n, const struct counting_plan *plan, double elements) {
    if (lab.simulated_size > 0 && n > lab.simulated_size)
        n = lab.simulated_size;
    while (workload_elements(n) > elements && n > 1) {
        const struct lab_shape half = lab.shape(floor((double)n / 2));
        if (fmax(half.a, half.b) < 1.25 * plan->geometry.l1.bytes)
            break;
        n /= 2;
    }
    return n;
}
