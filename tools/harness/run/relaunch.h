// Where this binary is, and the command line with which it starts a copy of itself.
#ifndef RELAUNCH_H
#define RELAUNCH_H

#include "harness/request/job.h"

// This binary's file, such as "06-challenge", and the course's bin/, which has it or its folder.
const char *own_name(void);
const char *bin_folder(void);

enum purpose {
    NOT_RELAUNCHED,   // The user started this process.
    AS_ROUND,         // Reads the user's command line again, and then times one round.
    AS_WHOLE_PROCESS, // Calls the chosen variant, and exits with 0 if its result is right.
    AS_SIMULATED      // Calls nothing, then each chosen variant, for valgrind to count.
};

struct relaunch {
    enum purpose purpose;
    // A descriptor: for a round, of its child_state; under valgrind, of the file for the counts.
    int file;
    size_t l1_bytes; // Of the simulated cache, which is emptied before each call.
    struct job job;  // Only n, parameter, seed and chosen are passed. A round needs none of them.
};

// valgrind hides AVX-512. A copy that would run another build than was timed exits with this.
enum { STATUS_OTHER_BUILD = 3 };

// Reads and removes what relaunch_command put at the start of main's arguments, if it did. They
// then start after the binary's name. It comes before any other function of this header.
struct relaunch relaunch_read(char ***arguments);
// The first word is this binary.
struct strings relaunch_command(struct relaunch relaunch);
// Whether a `make` has since removed this binary, or put other code under its name.
bool binary_was_replaced(void);

#endif
