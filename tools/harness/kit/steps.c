// Reads a staircase off a sweep: where a cost stays level, and where it climbs. It is told nothing
// of the machine. Pure arithmetic, so that it can be tested on recorded sweeps.
#include "harness/kit/steps.h"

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
    free(floors);
    return found;
}
