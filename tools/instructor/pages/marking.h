// The page to mark in. marking.html is its frame, and marking.js what it does.
#ifndef MARKING_H
#define MARKING_H

#include "instructor/grade/class.h"

void write_marking(const struct class *class, FILE *file);

#endif
