// A growing list of numbers, and its quantiles: the median is the quantile at 0.5.
#ifndef STATS_H
#define STATS_H

#include "common/common.h"

struct numbers {
    double *items;
    size_t count, capacity;
};

void numbers_add(struct numbers *numbers, double value);
void numbers_sort(struct numbers *numbers); // Least first. None may be NAN.

// The value that `fraction` of the values lie below, interpolated; NAN when there are none.
double quantile(const double *values, size_t count, double fraction);
// The same, and empties the list.
double take_quantile(struct numbers *numbers, double fraction);
// The same without a copy, for numbers that are sorted.
double sorted_quantile(const struct numbers *sorted, double fraction);

#endif
