// What a run says on stderr: what disturbed it.
#ifndef WARNINGS_H
#define WARNINGS_H

#include "harness/time/estimate.h"

// Says, under an emulator, that the times mean nothing. Nothing then counts as a disturbance.
void report_emulator(void);
// A bit, 1U << disturbance, for each that report_machine would name.
unsigned disturbances_of(const struct measurement *found);
// Whether report_machine would say anything.
bool is_disturbed(const struct measurement *found);
void report_machine(const struct measurement *found);
// The same, and notes: on values that a rerun may move by over 8%, and on calls
// too short to show their loops.
void report_disturbances(const struct measurement *measurement, double elements);

#endif
