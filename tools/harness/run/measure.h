// One round of a job, on data that is ready. A whole measurement takes these steps:
//
//     run/rounds.h     starts a fresh process for each round, until the rounds agree
//     run/crew.h       starts the threads, if a variant has any
//     time/sampler.h   checks each variant, and takes dozens of short samples of it
//     time/round.h     finds which samples were quiet, and takes their median
//     count/events.h   counts loads, misses and the like, where the hardware can
//     time/estimate.h  gives costs and speedups their intervals, from the rounds' spread
//
// docs/method.md gives the rules in one place.
#ifndef MEASURE_H
#define MEASURE_H

#include "harness/run/board.h"

// Runs in the supervised child, and leaves its thread pinned to one CPU.
void measure_round(const struct job *job, const struct lab_data *data, struct round_report *report);

#endif
