// Reads a file of points.
#ifndef POINTS_FILE_H
#define POINTS_FILE_H

#include "common/common.h"

struct points {
    double *values; // Row by row.
    size_t rows, columns;
    const char *warning; // Or NULL.
};

// `room` is the bytes that the values may take. An error is such as "line 3, column 2: ...", with
// the remedy, and there are then no rows.
bool points_read(FILE *file, double room, struct points *points, const char **error);

#endif
