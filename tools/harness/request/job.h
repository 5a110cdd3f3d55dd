// One measurement to be made.
#ifndef JOB_H
#define JOB_H

#include "base/base.h"
#include "harness/lab.h"

struct job {
    size_t n, parameter;
    uint64_t seed;
    // These have an entry for each of lab.variants.
    bool chosen[LAB_MAX_VARIANTS];
    bool only_checked[LAB_MAX_VARIANTS];    // This machine cannot show what they are for.
    bool never_simulated[LAB_MAX_VARIANTS]; // They cannot run under valgrind.
    bool named;                             // The user chose the variants.
    bool brief;                             // One step of a sweep, which gets less time.
    bool untimed;                           // The results are only checked.
    bool count_events;                      // With the hardware's counters, where they work.
    size_t simulated_n; // The size for valgrind, at which the variants must be right too; or 0.
    // These change from round to round (run/rounds.c).
    size_t round;      // From 0. The first round also makes the checks that need no repeating.
    bool only_forked;  // Its process cannot be started anew.
    int cpu;           // Where it runs, or -1 where pinning does not exist.
    double idle_level; // See base/sibling.h.
};

bool job_has_variants(const struct job *job);
// The same job with only this variant.
struct job job_of_one(const struct job *job, size_t variant);
// Whether the operating system's work is part of what any chosen variant measures.
bool job_enters_kernel(const struct job *job);
// The most threads that a chosen variant has.
size_t job_threads(const struct job *job);

#endif
