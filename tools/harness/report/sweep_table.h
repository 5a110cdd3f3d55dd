// The tables of a sweep.
#ifndef SWEEP_TABLE_H
#define SWEEP_TABLE_H

#include "harness/run/sweep.h"

// Prints the tables or the CSV, and what was read off them. Says on stderr where the sweep was
// disturbed or cut short.
void show_sweep(const struct sweep *sweep, const struct counting_plan *plan,
                const struct options *options);

#endif
