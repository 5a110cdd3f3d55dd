#include "cli/probe/samples.h"

#include "common/fail.h"
#include "common/sibling.h"

#include <math.h>
#include <stdlib.h>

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
        count += sibling_was_idle(series->gauge_cycles.items[i], idle);
    return count;
}

// A chain waits for itself whatever the sibling does. A ring of a dozen lines is back at each line
// within 100 cycles, too soon for most siblings to evict it. survey.c allows for the rest.
bool bears_sharing(enum experiment experiment) {
    return experiment == EXPERIMENT_MULTIPLY_CHAIN || experiment == EXPERIMENT_MEMORY ||
           (experiment >= EXPERIMENT_APART_4K && experiment <= EXPERIMENT_MOVED_256);
}

// The median of the quiet samples, between their quartiles. Failing those, and as a sibling only
// adds time, the lower quartile of all samples, between their first decile and their median.
static struct interval cycles_of(const struct size_samples *series, double idle) {
    struct numbers quiet = {0};
    for (size_t i = 0; i < series->cycles.count; i++)
        if (sibling_was_idle(series->gauge_cycles.items[i], idle))
            numbers_add(&quiet, series->cycles.items[i]);
    const struct numbers *const all = &series->cycles;
    struct interval cycles = exactly(NAN);
    if (quiet.count >= FEWEST_SAMPLES)
        cycles = (struct interval){quantile(quiet.items, quiet.count, 0.5),
                                   quantile(quiet.items, quiet.count, 0.25),
                                   quantile(quiet.items, quiet.count, 0.75)};
    else if (bears_sharing(series->experiment) && all->count >= FEWEST_SAMPLES)
        cycles = (struct interval){quantile(all->items, all->count, 0.25),
                                   quantile(all->items, all->count, 0.1),
                                   quantile(all->items, all->count, 0.5)};
    numbers_free(&quiet);
    return cycles;
}

struct curves curves_of(const struct all_series *all, double idle) {
    struct curves curves = {0};
    bool broken[EXPERIMENT_COUNT] = {false};
    for (size_t i = 0; i < all->count; i++) {
        const struct size_samples *const series = &all->items[i];
        struct curve *const curve = &curves.of[series->experiment];
        const struct curve_point point = {(double)series->x, cycles_of(series, idle)};
        broken[series->experiment] |= isnan(point.cycles.value);
        if (!broken[series->experiment])
            APPEND(struct curve_point, curve, point);
        else if (series->experiment != EXPERIMENT_BYTES) // Whose start is of use without its end.
            curve->count = 0;
    }
    return curves;
}

void curves_free(struct curves *curves) {
    for (enum experiment experiment = 0; experiment < EXPERIMENT_COUNT; experiment++)
        free(curves->of[experiment].items);
    *curves = (struct curves){0};
}
