#include "cli/probe/curves.h"

#include "common/sibling.h"

#include <math.h>

size_t quiet_samples(const struct sample_set *set, double idle) {
    size_t count = 0;
    for (size_t i = 0; i < set->gauge_cycles.count; i++)
        count += at_level(set->gauge_cycles.items[i], idle);
    return count;
}

// Whatever else disturbs a sample adds time, so the value is the lower quartile. Its interval is
// from the first decile to the median.
static struct curve_point point_of(const struct sample_set *set, double idle) {
    const bool shared = quiet_samples(set, idle) < FEWEST_SAMPLES;
    struct numbers used = {0};
    for (size_t i = 0; i < set->cycles.count; i++)
        if (shared || at_level(set->gauge_cycles.items[i], idle))
            numbers_add(&used, set->cycles.items[i]);
    numbers_sort(&used);
    const struct interval cycles = {sorted_quantile(&used, 0.25), sorted_quantile(&used, 0.1),
                                    sorted_quantile(&used, 0.5)};
    return (struct curve_point){(double)set->x, cycles, shared};
}

struct curves curves_of(const struct sample_sets *all, double idle) {
    struct curves curves = {0};
    struct numbers slowdowns = {0};
    bool ended[EXPERIMENT_COUNT] = {false};
    for (const struct sample_set *at = all->items; at < all->items + all->count; at++) {
        if ((ended[at->experiment] |= at->cycles.count < FEWEST_SAMPLES))
            continue;
        const struct curve_point point = point_of(at, idle);
        APPEND(struct curve_point, &curves.of[at->experiment], point);
        if (point.shared)
            numbers_add(
                &slowdowns,
                most_slowdown(quantile(at->gauge_cycles.items, at->cycles.count, 0.5), idle));
    }
    curves.slowdown = fmax(take_quantile(&slowdowns, 0.5), 1);
    return curves;
}
