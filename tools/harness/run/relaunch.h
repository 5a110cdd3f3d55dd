// The command line with which this binary starts a copy of itself.
#ifndef RELAUNCH_H
#define RELAUNCH_H

#include "harness/request/job.h"

enum purpose {
    AS_WHOLE_PROCESS, // Calls the chosen variant, and exits with 0 if its result is right.
    AS_SIMULATED      // Calls nothing, then each chosen variant, inside COUNTED_FUNCTION.
};

#define COUNTED_FUNCTION "lab_counted_call"
// valgrind hides AVX-512. A copy that would run another build than was timed exits with this.
enum { STATUS_OTHER_BUILD = 3 };

struct orders {
    enum purpose purpose;
    size_t l1_bytes; // Of the simulated cache, which is emptied before each call.
    int counts_file; // The descriptor that valgrind writes to.
};

// Takes main's arguments, and returns those after the binary's name that the user typed.
char **remember_command(char **arguments);
// This binary's file, such as "06-challenge", and the course's bin/, which has it or its folder.
const char *own_name(void);
const char *bin_folder(void);

// For the child of a later round: replaces it with a new process that has the user's command line.
// Returns when that cannot be had, and the child then goes on as the fork that it is.
void start_anew(int board_file);
// Whether this is such a process. What it prints is dropped, as its parent has said the same, until
// it calls rejoin_parent.
bool is_fresh_round(void);
void rejoin_parent(void);

// The first word is this binary.
struct strings relaunch_command(const struct orders *orders, const struct job *job);
// `arguments` starts after the binary's name.
bool is_relaunch(char *const *arguments);
void relaunch_read(char *const *arguments, struct orders *orders, struct job *job);

#endif
