// Names what bounds a hot function, from the evidence of one sampled run.
//
// Samples show where a function waits. They do not show which way its branches went, or how often
// they were mispredicted. So apart from `system`, a bound is given only to a loop with no branch or
// call inside it, whose path is known from its code. Everything else is `unknown`, with the reason.
#ifndef PROFILE_BOUND_H
#define PROFILE_BOUND_H

#include "cli/model/mca.h"
#include "profile/code.h"

enum bound { BOUND_UNKNOWN, BOUND_LATENCY, BOUND_PORTS, BOUND_MEMORY, BOUND_SYSTEM, BOUND_COUNT };

// As the CSV's column `bound` spells it.
const char *bound_name(enum bound bound);

// Shares are from 0 to 1. What is not known is NAN.
struct evidence {
    double kernel_ratio; // The kernel's time between the function's samples, over its own time.

    // Of the hot code: its hot loop, or else all of it that has samples.
    double instructions;
    double samples, part; // Its samples, and their share of the function's.
    // Shares of its samples. A sample lands just after the instruction that was slow.
    double after_system_calls, after_accesses;
    bool is_loop;
    bool straight; // A loop with no branch but its own, and no call.
    bool reloads;  // It loads from where it has stored.
    bool atomics;
    bool may_contend; // It stores, in a program with several threads.
    bool unoptimised; // It keeps its variables on the stack, as code built with -O0 does.

    // Of a straight loop.
    double accesses; // The share of its instructions that come just after a load or a store.
    double model_cycles, model_throughput; // For an iteration, with and without its chains.
    double span;                           // The bytes of the pages that it was seen to use.
    double new_bytes;                      // How much more of its arrays each iteration brings in.
    bool is_short;                         // It ends after a few iterations.
    bool strided; // It moves on by over 256 bytes at a time, too far for a prefetcher.
};

// Evidence with nothing in it but the kernel's part, which needs no code.
struct evidence kernel_evidence(const struct profile *profile, const struct symbol *symbol,
                                double kernel_seconds);
// Adds all that the function's hot code and its samples show.
void add_code_evidence(struct evidence *evidence, const struct profile *profile,
                       const struct symbol *symbol, const struct code *code, struct hot_code hot);
// Adds the model's cycles for a straight loop, unless llvm-mca is missing or refuses the code.
void add_model_evidence(struct evidence *evidence, const struct mca *mca, const struct code *code,
                        struct range loop);

struct diagnosis {
    enum bound bound;
    const char *reason; // A sentence.
};

// The sizes are those of this machine's caches, in bytes.
struct diagnosis diagnose(const struct evidence *evidence, double l1, double l2);

#endif
