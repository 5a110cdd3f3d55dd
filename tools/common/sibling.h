// Tells whether the core's other hardware thread, its *sibling*, is busy.
//
// With simultaneous multithreading (SMT) one core runs two threads, and the system shows each as a
// CPU. While both are awake they take turns at fetching instructions, and each has half of the
// reorder buffer, the queue of instructions in flight. Code may then run at half its speed.
//
// There are two kinds of evidence, and neither needs to know which core this is:
//
// - Where the kernel lists the sibling, it also says how long that was busy.
// - In a virtual machine the sibling can be another guest's, so only timing shows it. GAUGE_WINDOW
//   slows when the reorder buffer is halved. On a Zen 3 it takes 2.35 cycles an operation alone,
//   again and again, and 3 to 4.7 beside a busy sibling. The lowest steady reading that this
//   machine has ever shown is its *idle level*, which is kept with its facts.
//
//     const double idle = fmin(idle_level_load("bin"), steady_level(readings, count, NAN));
//     if (at_level(readings[i], idle)) ...
#ifndef SIBLING_H
#define SIBLING_H

#include "common/common.h"

// Whether a hypervisor may be hiding a sibling.
bool sibling_may_be_hidden(void);

// What the kernel has counted for the listed siblings of this thread's CPU. Zeros if it lists none.
struct sibling_ticks {
    double busy, all;
};

struct sibling_ticks sibling_ticks_now(void);
// The part of the time since then for which they were busy; NAN when the kernel does not say.
double sibling_busy_since(struct sibling_ticks before);

// The level at which the fastest of these readings of the window gauge agree, in cycles. NAN unless
// a quarter of all agree with them, as a few can do so by chance. NAN too if the kernel saw the
// sibling busy for over half of that time, as one that does the same throughout also makes a level.
double steady_level(const double *readings, size_t count, double sibling_busy);
// Also false when the cycle was timed wrongly, which puts a reading above or below the level.
bool at_level(double reading, double level);
// What the gauge's slowing may mean for other code: the most times that it can have been slowed.
// The level may be NAN.
double most_slowdown(double reading, double level);

// NAN when this machine has shown no steady level yet.
double idle_level_load(const char *bin_folder);
// Keeps the level if it is the lowest so far, and the folder can be written.
void idle_level_keep(const char *bin_folder, double level);

#endif
