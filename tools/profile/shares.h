// Each function's share of the run, with its interval, and the bounds of the largest.
#ifndef PROFILE_SHARES_H
#define PROFILE_SHARES_H

#include "common/results.h"
#include "profile/bound.h"
#include "profile/perf.h"

struct share {
    const struct symbol *symbol; // NULL for the kernel.
    struct interval part;        // Of the CPU time, from 0 to 1.
    enum source source;

    bool examined; // It is hot enough to be diagnosed, and the members below say how that went.
    struct diagnosis diagnosis;
    struct evidence evidence;
    uint64_t first, last;        // The addresses of its hot code; 0 when its code was not read.
    const struct symbol *caller; // For a library's function; else NULL.
};

struct shares {
    struct share *items; // The largest first.
    size_t count, capacity;
    double user_part; // What all the functions add up to.
};

struct shares shares_of(const struct profile *profile, double user_seconds, double kernel_seconds);
const char *share_name(const struct share *share);

// Marks the hot shares as examined, and fills in their diagnoses. Once `seconds` have passed, it
// reads no more functions' code.
void examine(struct program *program, const struct profile *profile, struct shares *shares,
             double seconds);

// Wilson's 95% interval for a share that was seen in so many of so many samples.
struct interval sampled_share(double seen, double samples);

#endif
