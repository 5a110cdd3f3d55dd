// A CSV for a gradebook to import: a row for each student and a column for each finished lab, under
// the headings that Canvas asks for. Moodle's importer lets the instructor say which column is
// which.
#ifndef GRADEBOOK_H
#define GRADEBOOK_H

#include "instructor/grade/class.h"

void write_gradebook(const struct class *class, FILE *file);
// Whether a file that starts so is one of ours, and not one that a gradebook exported.
bool is_our_gradebook(const char *start);

#endif
