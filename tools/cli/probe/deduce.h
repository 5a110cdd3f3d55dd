// Reads facts off the probe's curves. It is told nothing of the machine, and is pure arithmetic, so
// that it can be tested on recorded curves and on made-up cores.
#ifndef PROBE_DEDUCE_H
#define PROBE_DEDUCE_H

#include "cli/probe/curves.h"
#include "common/facts.h"

// A fact whose curve is missing, or has no clear step, is absent.
struct facts deduce_facts(const struct curves *curves);

// For facts that were found beside a busy sibling, which may hold some of L1's ways. If L1 came out
// smaller than the system says, leaves its size and ways out and returns true.
bool drop_shrunken_l1(struct facts *facts, double told_bytes);

// Whether the samples that passed for quiet were taken beside a busy sibling after all.
bool shows_sibling(const struct curves *curves);

// The size of the last ring that is worth timing, as it is well past the L2; infinite until known.
double last_useful_bytes(const struct curves *curves);

#endif
