// Runs a program under the real perf, which samples by the clock and so needs neither counters nor
// root. The program is run once, and nothing here ever ends it.
#ifndef PROFILE_PERF_H
#define PROFILE_PERF_H

#include "common/process.h"
#include "profile/profile.h"

struct program {
    const char *const *command; // Ends with NULL.
    struct strings commands;    // The outside programs that were run, as a user would type them.

    double wall_seconds, user_seconds, kernel_seconds;
    struct ending ending;
    long page_faults;
    bool interrupted;
    bool left_children; // A process that it started was still running when it ended.
};

// Runs `program->command` with its stdout on our stderr, and fills in the rest. Where the command
// cannot be run, or perf cannot sample, it fails before the program starts.
struct profile perf_sample(struct program *program);

// Adds a line to `commands`: the words, then `arguments` in quotes where a shell needs them. Those
// end with NULL, and may be NULL.
void note_command(struct program *program, const char *words, const char *const *arguments);

#endif
