#include "profile/bound.h"

const char *cause_name(enum cause cause) {
    static const char *const names[CAUSE_COUNT] = {[CAUSE_UNKNOWN] = "unknown",
                                                   [CAUSE_LATENCY] = "latency",
                                                   [CAUSE_PORTS] = "ports",
                                                   [CAUSE_MEMORY] = "memory",
                                                   [CAUSE_SYSTEM] = "system"};
    return names[cause];
}

static struct diagnosis unknown(const char *reason) {
    return (struct diagnosis){CAUSE_UNKNOWN, reason};
}

// A small gap is only the model rounding a group of instructions up to a whole cycle.
static bool waits_in_model(const struct clues *clues) {
    return clues->model_cycles > 1.45 * clues->model_throughput &&
           clues->model_cycles > clues->model_throughput + 0.6;
}

// The loop does not wait for memory, so the model's assumptions hold.
static struct diagnosis within_core(const struct clues *clues) {
    if (clues->reloads)
        return unknown("It loads what it has stored, so a chain may run through memory, where the "
                       "model cannot see it.");
    if (isnan(clues->model_cycles))
        return unknown("It does not wait for memory. Telling latency from ports needs llvm-mca, "
                       "with a model of this CPU and these instructions.");
    return waits_in_model(clues)
               ? (struct diagnosis){CAUSE_LATENCY,
                                    "Each iteration waits for a result of the one before."}
               : (struct diagnosis){CAUSE_PORTS, "The core is busy all the time: only fewer or "
                                                 "cheaper instructions help."};
}

struct diagnosis find_cause(const struct clues *clues, double l1, double l2) {
    if (clues->kernel_ratio > 1 || clues->after_system_calls > 0.5)
        return (struct diagnosis){CAUSE_SYSTEM, "It keeps the kernel busy, with system calls or "
                                                "with page faults on memory that is new."};
    if (isnan(clues->instructions))
        return unknown("Its code cannot be read: that takes objdump, and code in a file.");
    if (clues->atomics)
        return unknown("It has atomic instructions, as a lock does, which the model does not see.");
    if (!clues->loops)
        return unknown("No one loop in it has most of its time.");
    if (!clues->straight)
        return unknown("Its hot loop has branches or calls inside. Samples do not show which way "
                       "they go, or whether they are mispredicted.");
    if (clues->part < 0.9)
        return unknown("Over a tenth of its time lies outside its hot loop.");
    if (clues->samples < 100)
        return unknown("It has under 100 samples, which are too few to go by; give it more work.");
    if (clues->is_short)
        return unknown("Its hot loop ends after a few iterations, and the model is of a long one.");
    if (clues->contends)
        return unknown("Its threads may write to one cache line, which the model does not see.");
    // Were no access slow, the instructions after them would get about their share of the samples.
    const bool stalls = clues->after_accesses >= fmax(0.7, (1 + clues->accesses) / 2);
    // Samples can gather after a load in a short, fast loop too. But prefetchers keep up with a
    // loop that wants only a few bytes in each cycle.
    const bool wants_much = clues->new_bytes > 12 * clues->model_cycles;
    if (stalls && wants_much && clues->span > l2 && !waits_in_model(clues))
        return (struct diagnosis){CAUSE_MEMORY,
                                  "It waits for data that is not in the nearest caches."};
    if (clues->span <= l1 || clues->after_accesses < 0.15)
        return within_core(clues);
    return unknown("Its loads and stores may miss the caches, and the samples do not show whether "
                   "that is what it waits for.");
}
