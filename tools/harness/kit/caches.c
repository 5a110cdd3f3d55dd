// Reads the caches off a sweep: their sizes in lab 10, and the ways of a set in lab 11.
#include "base/machine.h"
#include "base/number.h"
#include "harness/data/workload.h"
#include "harness/kit/steps.h"

// A full cache already misses, as other data is in it and pages lie unevenly. So its edge is taken
// to be where the cost has climbed 60% of the way to the next level.
static void find_sizes(const struct lab_cost *costs, size_t count) {
    static const char *const names[CACHE_LEVELS] = {"l1_bytes", "l2_bytes", "l3_bytes", "l4_bytes"};
    struct level levels[CACHE_LEVELS + 1];
    const size_t found = find_levels(costs, count, 0.6, levels, COUNT_OF(levels));
    for (size_t i = 0; i + 1 < found; i++) {
        const double bytes = workload_touched((size_t)levels[i].last_swept);
        const size_t reported = lab_cache((int)i + 1).bytes;
        lab_found(names[i], bytes, "level %zu holds %s at %s cycles; the system reports %s.", i + 1,
                  format_bytes(bytes).text, format_number(levels[i].cycles, 3).text,
                  reported ? format_bytes((double)reported).text : "no such cache");
    }
    if (found > 0)
        lab_found("last_level_cycles", levels[found - 1].cycles, "%s costs %s cycles.",
                  found > 1 ? "more than that" : "no step; each size",
                  format_number(levels[found - 1].cycles, 3).text);
}

// A full set never misses, so its edge is where the cost has climbed only a quarter of the way.
static void find_ways(const struct lab_cost *costs, size_t count) {
    struct level levels[CACHE_LEVELS + 1];
    const size_t found = find_levels(costs, count, 0.25, levels, COUNT_OF(levels));
    char reported[64] = "none";
    if (lab_cache(1).ways)
        snprintf(reported, sizeof reported, "an L1d of %zu ways", lab_cache(1).ways);
    if (found > 1)
        lab_found("l1_ways", levels[0].last_swept, "a set holds %.0f lines; the system reports %s.",
                  levels[0].last_swept, reported);
    else if (found == 1)
        lab_found("l1_ways", NAN, "no step, so no number of ways; the system reports %s.",
                  reported);
}

const struct lab_hooks cache_sizes_kit = {.read_sweep = find_sizes};
const struct lab_hooks cache_ways_kit = {.read_sweep = find_ways};
