// What the operating system counts for us: page faults, context switches, and time on the CPU.
#ifndef USAGE_H
#define USAGE_H

#include "base/results.h"

// Totals for this process and for the children that it has waited for.
struct usage {
    double page_faults, switches;
    double preemptions; // The switches that it did not ask for by sleeping.
    double children_ns;
};

struct usage usage_now(void);

// One of those events, over the samples of a variant in which it was watched.
struct system_count {
    double total, calls;
    double least, most; // In one call.
};

struct system_counts {
    struct system_count page_faults, context_switches;
};

void system_count_add(struct system_count *count, double events, size_t calls);
// The mean for one element, with the least and the most as its bounds.
struct interval system_count_each(struct system_count count, double elements);

#endif
