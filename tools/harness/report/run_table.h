// The table of one experiment, and the lines round it that a sweep's tables have too.
#ifndef RUN_TABLE_H
#define RUN_TABLE_H

#include "harness/request/options.h"
#include "harness/run/experiment.h"

// Prints the table or the CSV, and any warnings.
void show_experiment(const struct experiment *experiment, const struct counting_plan *plan,
                     const struct options *options);

// Such as "Lab 03: latency or throughput", followed by `rest`. Under it goes a hook's subtitle.
void print_title(const char *rest, const struct options *options);
// Says where each number came from. The first experiment stands for how all were timed.
void print_sources(const struct experiment *experiments, size_t count,
                   const struct counting_plan *plan);

#endif
