// A graded class, for a terminal.
#ifndef SUMMARY_H
#define SUMMARY_H

#include "instructor/grade/class.h"

// A row for each student, each flag, and who handed in nothing.
void print_class(const struct class *class);
// Folders of one class start alike, so it is the end of a long name that is kept. The caller frees
// it.
char *shortened(const char *name, size_t width);

#endif
