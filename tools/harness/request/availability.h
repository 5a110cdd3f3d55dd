// Which variants can run here, and why the others cannot.
#ifndef AVAILABILITY_H
#define AVAILABILITY_H

#include "harness/request/job.h"

// For a kit's `start`: leaves a variant out without a message, unless it was named.
void withhold_variant(size_t variant, const char *reason);

// Chooses the variants that were named, or else all, less those that cannot run at any size.
void choose_variants(struct job *job);
// Takes out those that cannot run at the job's size. In a sweep none of them is an error.
void drop_for_size(struct job *job, bool in_sweep);
bool can_run_at(size_t variant, size_t n);
// Why a round turned out not to show what the variant is for; NULL when it does.
const char *why_void(size_t variant, bool threads_share_core, double huge_share);

#endif
