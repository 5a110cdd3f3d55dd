// What the probe has timed: its samples, and each experiment's curve of cycles against a size x.
//
// While the core's other hardware thread (its sibling) is busy, ours has half the window and shares
// the units and caches. So each sample notes what the gauge of common/sibling.h read around it, and
// is called quiet when that is the gauge's idle level.
#ifndef PROBE_CURVES_H
#define PROBE_CURVES_H

#include "common/results.h"
#include "common/stats.h"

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
    EXPERIMENT_STRIDE_4K,
    EXPERIMENT_STRIDE_8K,
    EXPERIMENT_STRIDE_16K,
    EXPERIMENT_STRIDE_32K,
    EXPERIMENT_STRIDE_64K,
    // The same 4 KiB apart, with every second node offset by 32 bytes, or 64, and so on.
    EXPERIMENT_OFFSET_32,
    EXPERIMENT_OFFSET_64,
    EXPERIMENT_OFFSET_128,
    EXPERIMENT_OFFSET_256,
    // The same with each node on a page of its own.
    EXPERIMENT_PAGES,
    // Cycles a load, round a ring that fills x bytes.
    EXPERIMENT_BYTES,
    EXPERIMENT_COUNT
};

// In bytes: 8192 for EXPERIMENT_STRIDE_8K, and 64 for EXPERIMENT_OFFSET_64.
static inline size_t stride_of(enum experiment experiment) {
    return (size_t)4096 << (experiment - EXPERIMENT_STRIDE_4K);
}

static inline size_t offset_of(enum experiment experiment) {
    return (size_t)32 << (experiment - EXPERIMENT_OFFSET_32);
}

struct curve_point {
    double x;
    struct interval cycles;
    bool shared; // It had too few quiet samples, so it comes from all of them.
};

// In order of x.
struct curve {
    struct curve_point *items;
    size_t count, capacity;
};

struct curves {
    struct curve of[EXPERIMENT_COUNT];
    double slowdown; // The largest factor by which a sibling may have slowed a shared point.
};

// The samples of one experiment at one size.
struct sample_set {
    enum experiment experiment;
    size_t x, iterations;
    struct numbers cycles, gauge_cycles;
};

struct sample_sets {
    struct sample_set *items;
    size_t count, capacity;
};

// `idle` is the idle level, or NAN when the sibling was never seen to be idle.
size_t quiet_samples(const struct sample_set *set, double idle);

// A size with fewer quiet samples than this is read from all of its samples, and marked as shared.
// A curve ends before its first size that has fewer samples of any kind.
enum { FEWEST_SAMPLES = 3 };
struct curves curves_of(const struct sample_sets *all, double idle);

#endif
