// Marks what a program can check in a class's notes and code. It reads text, and runs nothing.
#ifndef ASSESS_H
#define ASSESS_H

#include "instructor/grade/class.h"

// Makes every entry, with the tool's points and flags.
void assess_class(struct class *class);

#endif
