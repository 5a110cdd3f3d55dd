// Tells whether the core's other hardware thread, its *sibling*, is busy.
//
// With simultaneous multithreading (SMT) one core runs two threads, and the system shows each as a
// CPU. While both are awake they take turns at fetching instructions, and each has half of the
// reorder buffer, the queue of instructions in flight. Code may then run at half its speed. In a
// virtual machine the sibling can be another guest's, so only timing shows it. Two gauges do:
//
// - GAUGE_WINDOW slows when the reorder buffer is halved, even by a sibling that only waits for
//   memory. On an Ice Lake it goes from 2.7 cycles an operation to anything from 3.2 to 6. Alone it
//   takes the same time again and again, and that *idle level* is found from the run's own timings.
// - GAUGE_LOOP takes one cycle an iteration alone, two when the threads take turns to fetch, and a
//   little over one when they only share the units, as on a Zen 5.
//
// A sibling that never rests leaves no idle level: the loop is below full speed, or the window's
// fastest timings scatter. Neither test needs to know which core this is.
//
//     const double level = sibling_idle_level(signs, count, sibling_possible());
//     if (sibling_was_idle(signs[i].window_cycles, level)) ...
#ifndef SIBLING_H
#define SIBLING_H

#include <stdbool.h>
#include <stddef.h>

// The two gauges at one moment, in cycles for each operation. Take the cycle as the shortest of a
// few timings: one that a timer interrupt lengthened would make a sign seem faster than is
// possible.
struct sibling_sign {
    double window_cycles, loop_cycles;
};

// Whether the system lists a sibling for this CPU, or a hypervisor may be hiding one.
bool sibling_possible(void);
// From a hundred signs or more. NAN when the sibling never rested.
double sibling_idle_level(const struct sibling_sign *signs, size_t count, bool possible);
// Also false when the cycle was timed wrongly, which puts the window above or below its level.
bool sibling_was_idle(double window_cycles, double idle_level);

#endif
