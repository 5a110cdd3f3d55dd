// Runs outside programs. Arguments go as a list and never through a shell.
#ifndef PROCESS_H
#define PROCESS_H

#include "common/text.h"

#include <stdio.h>
#include <sys/types.h>

// The path of `name` on PATH, or `name` itself if it has a slash; NULL when it cannot be run.
// The caller frees it.
char *find_program(const char *name);
// The same for the highest N among the programs `name`-N; NULL when there is none.
char *find_newest_numbered(const char *name);
// The same in a formula that Homebrew keeps off PATH, as it does llvm.
char *find_brewed(const char *formula, const char *name);
// The same for a perf that was built for another kernel. Ubuntu's `perf` is a script that wants the
// running kernel's own, which WSL2 and containers lack. pin.sh finds it in the same way.
char *perf_behind_wrapper(void);
// A sentence for a user who has no valgrind.
const char *valgrind_remedy(void);

struct finished {
    bool succeeded;
    char *out, *err;
    int status; // Its exit status; -1 when a signal ended it.
};

// `command` ends with NULL. The program reads `input`, and runs with LC_ALL=C.
struct finished run_program(const char *const *command, const char *input);
// The same, calling `tick` many times a second until the program ends.
struct finished run_watched(const char *const *command, void (*tick)(void));
// The same with our own streams and locale. Returns its exit status; -1 when a signal ended it.
int run_attached(const char *const *command);
// As fork, with nothing left in our buffers for the child to print again.
pid_t fork_or_fail(void);
// For a child just forked from `parent`: it ends when the parent does, however that happens.
void die_with_parent(pid_t parent);
void finished_free(struct finished *finished);

// All that a program wrote to a temporary file, for the caller to free.
char *read_and_close(FILE *file);

#endif
