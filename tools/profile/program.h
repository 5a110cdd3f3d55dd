// The program being profiled. It is run once, and nothing here ever ends it.
#ifndef PROFILE_PROGRAM_H
#define PROFILE_PROGRAM_H

#include "base/base.h"

#include <sys/types.h>

struct program {
    char *const *command;    // Ends with NULL.
    struct strings commands; // The outside programs that were run, as a user would type them.
    pid_t pid;
    int gate; // The process waits for a byte from this pipe before it becomes the program.

    double wall_seconds, user_seconds, kernel_seconds;
    int status; // As wait gives it.
    long page_faults;
    bool interrupted;
    bool left_children; // A process that it started was still running when it ended.
};

// The program is started in two steps, so that perf can attach to `pid` in between. If we exit
// there, it never runs. `program_hold` fails when `command` cannot be run, and `program_run` waits
// for its end. Its stdout goes to our stderr.
struct program program_hold(char *const *command);
void program_run(struct program *program);

// Adds a line to `commands`: the words, then the program's own command if `and_command`.
void program_note_command(struct program *program, const char *words, bool and_command);
// In quotes where a shell needs them. The caller frees it.
char *shell_word(const char *word);

// Starts a helper with these three descriptors as its streams, where -1 stands for /dev/null.
pid_t start_helper(const struct strings *command, int in, int out, int err);
// A pipe that the programs we start do not inherit.
void private_pipe(int ends[2]);

#endif
