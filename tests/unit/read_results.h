// Reads back the CSV that a lab binary writes, for tests that start from a recorded run.
#ifndef READ_RESULTS_H
#define READ_RESULTS_H

#include "common/csv.h"
#include "common/results.h"

#include <math.h>

static inline bool read_number_cell(const char *cell, double *number) {
    char *end;
    const double value = strtod(cell, &end);
    *number = *cell ? value : NAN;
    return !*end && isfinite(value);
}

static inline bool read_result_row(const struct strings *line, struct results *results) {
    enum { LAB, VARIANT, SIZE, ELEMENTS, METRIC, VALUE, LOW, HIGH, SOURCE, COLUMNS };
    char *const *const cells = line->items;
    if (line->count != COLUMNS)
        return line->count == 1 && !*cells[0];
    struct result row = {.metric = metric_named(cells[METRIC]),
                         .source = source_named(cells[SOURCE])};
    const bool valid = row.metric < METRIC_COUNT && row.source < SOURCE_COUNT && *cells[VALUE] &&
                       read_number_cell(cells[SIZE], &row.size) &&
                       read_number_cell(cells[ELEMENTS], &row.elements) &&
                       read_number_cell(cells[VALUE], &row.figure.value) &&
                       read_number_cell(cells[LOW], &row.figure.low) &&
                       read_number_cell(cells[HIGH], &row.figure.high);
    if (valid)
        results_add(results, cells[VARIANT], row);
    return valid;
}

// Adds the rows. False when a line is not such a row.
static inline bool results_read_csv(const char *csv, struct results *results) {
    const struct sheet sheet = sheet_parse(csv, ',');
    bool valid = sheet.count > 0 && same(strings_join(&sheet.items[0], ","), RESULTS_CSV_HEADER);
    for (size_t i = 1; valid && i < sheet.count; i++)
        valid = read_result_row(&sheet.items[i], results);
    return valid;
}

#endif
