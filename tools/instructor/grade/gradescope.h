// Gradescope's results.json, with a test for each lab. tools/gradescope/ has the autograder.
#ifndef GRADESCOPE_H
#define GRADESCOPE_H

#include "instructor/grade/class.h"

void write_gradescope(const struct class *class, FILE *file);
bool is_our_gradescope(const char *start);

#endif
