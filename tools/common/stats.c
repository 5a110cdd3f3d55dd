#include "common/stats.h"

#include <math.h>

void numbers_add(struct numbers *numbers, double value) {
    APPEND(double, numbers, value);
}

static int compare_doubles(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void numbers_sort(struct numbers *numbers) {
    if (numbers->count > 0)
        qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_doubles);
}

double sorted_quantile(const struct numbers *sorted, double fraction) {
    if (sorted->count == 0)
        return NAN;
    const double place = fraction * (double)(sorted->count - 1);
    const size_t below = (size_t)place, above = below + 1 < sorted->count ? below + 1 : below;
    return sorted->items[below] +
           (place - (double)below) * (sorted->items[above] - sorted->items[below]);
}

double take_quantile(struct numbers *numbers, double fraction) {
    numbers_sort(numbers);
    const double value = sorted_quantile(numbers, fraction);
    numbers->count = 0;
    return value;
}

double quantile(const double *values, size_t count, double fraction) {
    struct numbers copy = {0};
    for (size_t i = 0; i < count; i++)
        numbers_add(&copy, values[i]);
    return take_quantile(&copy, fraction);
}
