// This run's typed report.
#ifndef RECORD_H
#define RECORD_H

#include "base/run_report.h"

extern struct run_report this_run;
// A hook's line for under the title, or NULL.
extern const char *subtitle;

// A sweep may find the same omission at every size, and only the first counts. `reason` follows
// "as".
bool record_omission(const char *variant, const char *reason);
// The same, with a line on stderr.
void announce_omission(const char *variant, const char *reason);

// Ends the program when the file cannot be written.
void record_write(const char *path);

#endif
