#include "cli/probe/samples.h"

#include "base/sibling.h"

void all_series_free(struct all_series *all) {
    for (size_t i = 0; i < all->count; i++) {
        numbers_free(&all->items[i].cycles);
        numbers_free(&all->items[i].gauge_cycles);
    }
    free(all->items);
    *all = (struct all_series){0};
}

size_t quiet_samples(const struct size_samples *series, double idle) {
    size_t count = 0;
    for (size_t i = 0; i < series->gauge_cycles.count; i++)
        count += at_level(series->gauge_cycles.items[i], idle);
    return count;
}

// Whatever else disturbs a sample adds time, so the value is the lower quartile. Its interval is
// from the first decile to the median.
static struct curve_point point_of(const struct size_samples *series, double idle) {
    const bool shared = quiet_samples(series, idle) < FEWEST_SAMPLES;
    struct numbers used = {0};
    for (size_t i = 0; i < series->cycles.count; i++)
        if (shared || at_level(series->gauge_cycles.items[i], idle))
            numbers_add(&used, series->cycles.items[i]);
    numbers_sort(&used);
    const struct interval cycles = {sorted_quantile(&used, 0.25), sorted_quantile(&used, 0.1),
                                    sorted_quantile(&used, 0.5)};
    numbers_free(&used);
    return (struct curve_point){(double)series->x, cycles, shared};
}

struct curves curves_of(const struct all_series *all, double idle) {
    struct curves curves = {0};
    struct numbers slowdowns = {0};
    bool ended[EXPERIMENT_COUNT] = {false};
    for (const struct size_samples *at = all->items; at < all->items + all->count; at++) {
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

void curves_free(struct curves *curves) {
    for (enum experiment experiment = 0; experiment < EXPERIMENT_COUNT; experiment++)
        free(curves->of[experiment].items);
    *curves = (struct curves){0};
}
