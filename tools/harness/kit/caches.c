// Reads the caches off a sweep: their sizes, or the ways of a set. The costs form a staircase,
// which is level while the data fits a cache, and climbs where it stops fitting. The steps are
// found from the costs alone, and only then set beside what the system reports.
#include "common/number.h"
#include "harness/data/workload.h"
#include "harness/kit/kits.h"

#include <math.h>

// A level is three costs in a row that are within 25% of each other, and that are at least 1.8
// times the level before.
static const double level_within = 1.25, least_step = 1.8;
// On a shared machine L3 may show no level at all. 60% of the way from L2's 14 cycles to memory's
// 500 would then put L2's edge far too late, so a level also ends at 2.75 times its cost.
static const double highest_edge = 2.75;
enum { LEVEL_COSTS = 3 };

size_t find_levels(const struct lab_cost *costs, size_t count, double climb, struct level *levels,
                   size_t most) {
    // More data is never cheaper, so a cost above a later one was disturbed.
    double *const floors = NEW(double, count);
    for (size_t i = count; i-- > 0;)
        floors[i] = fmin(costs[i].cycles, i + 1 < count ? floors[i + 1] : INFINITY);

    size_t found = 0;
    for (size_t i = 0; i < count && found < most; i++) {
        const size_t end = i + LEVEL_COSTS < count ? i + LEVEL_COSTS : count;
        const double cost = floors[(i + end - 1) / 2];
        if (floors[end - 1] > level_within * floors[i] ||
            (found > 0 && floors[i] < least_step * levels[found - 1].cycles))
            continue;
        const double last = found > 0 ? levels[found - 1].cycles : NAN;
        const double edge = fmin((1 - climb) * last + climb * cost, highest_edge * last);
        for (size_t below = 0; found > 0 && floors[below] < edge; below++)
            levels[found - 1].last_swept = costs[below].swept;
        levels[found++] = (struct level){cost, NAN};
    }
    return found;
}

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
    const size_t ways = lab_cache(1).ways;
    const char *const reported = ways ? format_string("an L1d of %zu ways", ways) : "none";
    if (found > 1)
        lab_found("l1_ways", levels[0].last_swept, "a set holds %.0f lines; the system reports %s.",
                  levels[0].last_swept, reported);
    else if (found == 1)
        lab_found("l1_ways", NAN, "no step, so no number of ways; the system reports %s.",
                  reported);
}

const struct kit cache_sizes_kit = {.hooks.read_sweep = find_sizes};
const struct kit cache_ways_kit = {.hooks.read_sweep = find_ways};
