// Reads a file of points.
#ifndef POINTS_FILE_H
#define POINTS_FILE_H

#include "base/base.h"

struct points {
    double *values; // Row by row.
    size_t rows, columns;
    char *error;   // Such as "line 3, column 2: ...", with the remedy. There are then no rows.
    char *warning; // Or NULL.
};

// `room` is the bytes that the values may take.
struct points points_read(FILE *file, double room);
void points_free(struct points *points);

#endif
