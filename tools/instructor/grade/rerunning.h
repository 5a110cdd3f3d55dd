// The work of `tools/lab rerun`, on both sides of the sandbox's wall.
#ifndef RERUNNING_H
#define RERUNNING_H

#include "instructor/grade/reruns.h"
#include "instructor/grade/sandbox.h"

struct rerunning {
    const struct handins *students;
    struct sandbox sandbox;
    struct reruns before, results;
    char *path; // Of rerun.csv, which is written after each run.
    bool again; // Take no result from `before`.
};

// Fills `results`. Ends the program when there is no code, or a lab's own starter cannot be
// checked.
void rerun_labs(struct rerunning *work, const struct labs *labs);
// `tools/lab rerun --inside LAB TASK ID`, which the sandbox runs: judges this checkout's own file.
enum status run_inside(const char *typed_lab, const char *typed_task, const char *id);

#endif
