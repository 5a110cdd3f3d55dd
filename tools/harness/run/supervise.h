// Runs one round of a job in a child process, and names any variant that fails.
#ifndef SUPERVISE_H
#define SUPERVISE_H

#include "harness/run/child_state.h"

// A variant that fails gets an entry in `faults`, and is taken out of the job. Returns false when
// none is left. Otherwise `report`, which is the last round's or all zeros, becomes this round's.
// Ends the program when the fault is in the lab's fill, reset or expect.
bool supervise(struct job *job, struct fault faults[LAB_MAX_VARIANTS], struct round_report *report);

// For the fresh process of a round, once it has read the command line as its parent did.
_Noreturn void resume_round(int state_file);

#endif
