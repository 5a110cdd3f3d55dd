// Counts a variant's events with the hardware's counters: one call, starting with an empty L1.
//
// A core has a few counters, and each can be set to count one kind of event, such as a load or a
// mispredicted branch. Linux names some events alike on every CPU, but what stands behind a name
// differs: on AMD's cores and most of Arm's, "L1d reads" includes the stores. A hypervisor may also
// offer a counter that stays at zero. So each event is first tried on a loop whose counts are known
// (count/known_loop.h), and one that gets them wrong is left to the simulation.
//
// When more events are wanted than there are counters, Linux multiplexes them, and each sees only
// part of a call. Such a count is dropped.
#ifndef EVENTS_H
#define EVENTS_H

#include "harness/run/child_state.h"

#define FIRST_HARDWARE_EVENT METRIC_INSTRUCTIONS
#define LAST_HARDWARE_EVENT METRIC_BRANCH_MISSES

// The bit in a lab's `counts` for a metric from instructions to context switches.
unsigned count_bit(enum metric metric);

// Pushes everything out of a cache of this size.
void empty_cache(size_t bytes);

// Adds to `report`, which has each chosen variant's check, the events that this CPU counts rightly.
void count_events(const struct job *job, const struct lab_data *data, struct round_report *report);

#endif
