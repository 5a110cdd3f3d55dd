// Names what bounds a hot function, from the evidence of one sampled run. Pure arithmetic.
//
// Samples show where a function waits. They do not show which way its branches went, or how often
// they were mispredicted. So apart from `system`, a bound is given only to a loop with no branch or
// call inside it, whose path is known from its code. Everything else is `unknown`, with the reason.
#ifndef PROFILE_BOUND_H
#define PROFILE_BOUND_H

#include "base/base.h"

enum cause { CAUSE_UNKNOWN, CAUSE_LATENCY, CAUSE_PORTS, CAUSE_MEMORY, CAUSE_SYSTEM, CAUSE_COUNT };

// As the CSV's column `bound` spells it.
const char *cause_name(enum cause cause);

// Shares are from 0 to 1. What is not known is NAN.
struct clues {
    double kernel_ratio; // The kernel's time between the function's samples, over its own time.

    // Of the hot stretch.
    double instructions;
    double samples, part; // Its samples, and their share of the function's.
    // Shares of its samples. A sample lands just after the instruction that was slow.
    double after_system_calls, after_accesses;
    bool loops;
    bool straight; // A loop with no branch but its own, and no call.
    bool reloads;  // It loads from where it has stored.
    bool atomics;
    bool contends;    // It stores, in a program with several threads.
    bool unoptimised; // It keeps its variables on the stack, as code built with -O0 does.

    // Of a straight loop.
    double accesses; // The share of its instructions that come just after a load or a store.
    double model_cycles, model_throughput; // For an iteration, with and without its chains.
    double span;                           // The bytes of the pages that it was seen to use.
    double new_bytes;                      // How much more of its arrays each iteration brings in.
    bool is_short;                         // It ends after a few iterations.
    bool strided; // It moves on by over 256 bytes at a time, too far for a prefetcher.
};

struct diagnosis {
    enum cause cause;
    const char *reason; // A sentence.
};

// The sizes are those of this machine's caches, in bytes.
struct diagnosis find_cause(const struct clues *clues, double l1, double l2);

#endif
