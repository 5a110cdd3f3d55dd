// What a run says on stderr: which variants failed, and what disturbed it.
#ifndef WARNINGS_H
#define WARNINGS_H

#include "harness/run/child_state.h"

// Prints each fault, and adds it to the report. Returns whether there was any.
bool report_faults(const struct fault faults[LAB_MAX_VARIANTS], struct run_report *report);
// For a user's own functions, which have no expect. Returns whether they returned different values.
bool warn_of_differences(const struct job *job, const uint64_t returned[LAB_MAX_VARIANTS]);

// Says, under an emulator, that the times mean nothing. Nothing then counts as a disturbance.
void warn_of_emulator(void);
// A bit, 1U << disturbance, for each that warn_of_disturbances would name.
unsigned disturbances_of(const struct measurement *found);
void warn_of_disturbances(const struct measurement *found);
// Notes on values that a rerun may move by over 8%, and on calls too short to show their loops.
void warn_of_imprecision(const struct measurement *found, double elements);

#endif
