// The loops that the probe times. They are assembly, so that no compiler or flag can change them.
#ifndef PROBE_LOOPS_H
#define PROBE_LOOPS_H

#include "base/base.h"

// A stream is instructions that do not wait for each other, so only the core's units limit it.
enum stream_kind {
    STREAM_NOPS,
    STREAM_MIXED, // Integer and vector work and loads, so that no one kind of unit is the limit.
    STREAM_ADDS,
    STREAM_MULTIPLIES,
    STREAM_LOADS
};

enum { STREAM_INSTRUCTIONS = 241 }; // In a lap, where the loop's count and jump are one.
enum { STREAM_WORK = 240 };
void run_stream(enum stream_kind stream, size_t laps);

// Each lap takes BRANCHES branches, which go by random bits or all the same way.
enum { BRANCHES = 32 };
void run_branches(bool random, size_t laps);

// Each node of a ring holds the address of the next, so each load waits for the one before.
struct link {
    const struct link *next;
};

enum { CHASE_LOADS = 16 }; // In a lap.
const struct link *run_chase(const struct link *from, size_t laps);

// Each lap takes one step from both cursors, and runs `fillers` other instructions after each.
enum filler { FILLER_NOPS, FILLER_MIXED };
enum { MOST_FILLERS = 960 };
void run_spaced_loads(const struct link *cursors[2], enum filler filler, size_t fillers,
                      size_t laps);

#endif
