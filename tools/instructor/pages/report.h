// The HTML report on a class. It has no script.
#ifndef REPORT_H
#define REPORT_H

#include "instructor/grade/class.h"

// Reads each note again as it goes, so that only one is in memory.
void write_report(const struct class *class, FILE *file);

#endif
