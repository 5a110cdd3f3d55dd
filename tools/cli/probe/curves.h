// What the probe has timed: for each experiment, a curve of cycles against a size x.
#ifndef PROBE_CURVES_H
#define PROBE_CURVES_H

#include "base/results.h"

enum experiment {
    // Cycles an instruction. These have one point each.
    EXPERIMENT_NOPS,
    EXPERIMENT_MIXED,
    EXPERIMENT_ADDS,
    EXPERIMENT_MULTIPLIES,
    EXPERIMENT_LOADS,
    EXPERIMENT_MULTIPLY_CHAIN,
    EXPERIMENT_STEADY_BRANCHES,
    EXPERIMENT_RANDOM_BRANCHES,
    EXPERIMENT_MEMORY,
    // Cycles for two cache misses with x other instructions after each.
    EXPERIMENT_NOP_WINDOW,
    EXPERIMENT_MIXED_WINDOW,
    // Cycles a load, round a ring of x nodes that lie 4 KiB apart, or 8 KiB, and so on.
    EXPERIMENT_APART_4K,
    EXPERIMENT_APART_8K,
    EXPERIMENT_APART_16K,
    EXPERIMENT_APART_32K,
    EXPERIMENT_APART_64K,
    // The same 4 KiB apart, with every second node moved on by 32 bytes, or 64, and so on.
    EXPERIMENT_MOVED_32,
    EXPERIMENT_MOVED_64,
    EXPERIMENT_MOVED_128,
    EXPERIMENT_MOVED_256,
    // The same with each node on a page of its own.
    EXPERIMENT_PAGES,
    // Cycles a load, round a ring that fills x bytes.
    EXPERIMENT_BYTES,
    EXPERIMENT_COUNT
};

// In bytes, for the experiments that have them in their names.
static inline size_t nodes_apart(enum experiment experiment) {
    return (size_t)4096 << (experiment - EXPERIMENT_APART_4K);
}

static inline size_t nodes_moved(enum experiment experiment) {
    return (size_t)32 << (experiment - EXPERIMENT_MOVED_32);
}

struct curve_point {
    double x;
    struct interval cycles;
    bool shared; // It had too few quiet samples, so it is of the others.
};

// In order of x.
struct curve {
    struct curve_point *items;
    size_t count, capacity;
};

struct curves {
    struct curve of[EXPERIMENT_COUNT];
    double slowdown; // The most times that a sibling may have slowed a shared point.
};

#endif
