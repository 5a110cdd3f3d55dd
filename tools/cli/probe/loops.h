// The loops that the probe times. They are assembly, so that no compiler or flag can change them.
#ifndef PROBE_LOOPS_H
#define PROBE_LOOPS_H

#include "common/common.h"

// Loops for throughput: no instruction waits for another, so only the core's units limit them.
enum instruction_kind {
    INDEPENDENT_NOPS,
    INDEPENDENT_MIXED, // Integer and vector work and loads, so that no one kind of unit is the
                       // limit.
    INDEPENDENT_ADDS,
    INDEPENDENT_MULTIPLIES,
    INDEPENDENT_LOADS
};

// In an iteration. The loop's own decrement and jump fuse into one more instruction.
enum { BODY_INSTRUCTIONS = 240, LOOP_INSTRUCTIONS = 241 };
void run_independent(enum instruction_kind kind, size_t iterations);

// Each iteration takes BRANCHES branches, which go by random bits or all the same way.
enum { BRANCHES = 32 };
void run_branches(bool random, size_t iterations);

// Each node of a ring holds the address of the next, so each load waits for the one before.
struct link {
    const struct link *next;
};

enum { CHASE_LOADS = 16 }; // In an iteration.
const struct link *run_chase(const struct link *from, size_t iterations);

// An iteration takes one step from both cursors, with `fillers` other instructions after each.
enum filler { FILLER_NOPS, FILLER_MIXED };
enum { MOST_FILLERS = 960 };
void run_spaced_loads(const struct link *cursors[2], enum filler filler, size_t fillers,
                      size_t iterations);

#endif
