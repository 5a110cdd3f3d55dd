// Takes one round's samples: times each variant again and again, and writes down what it saw.
//
// One long timing would add up everything that happened meanwhile: interrupts, changes of the
// clock, other programs. So the sampler takes dozens of short ones, of 0.1 ms or of one call if
// that is longer, and reads the gauges between them. Most are then undisturbed, and the gauges tell
// which. The sampler concludes nothing: round.h does that.
#ifndef SAMPLER_H
#define SAMPLER_H

#include "harness/run/call.h"

// Checks, warms up and samples each chosen variant. `report` is the last round's. It gets
// this round's checks, and what the operating system counted is added to it.
struct recording sample_variants(const struct job *job, const struct lab_data *data,
                                 struct thread_pool *pool, struct round_report *report);

#endif
