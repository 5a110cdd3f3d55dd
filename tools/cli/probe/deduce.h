// Reads facts off the probe's curves. It is reported nothing of the machine, and is pure
// arithmetic, so that it can be tested on recorded curves and on made-up cores.
#ifndef PROBE_DEDUCE_H
#define PROBE_DEDUCE_H

#include "cli/probe/curves.h"
#include "common/facts.h"

// A fact whose curve is missing, or has no clear step, is absent. One that rests on a shared point
// has the source SOURCE_SHARED, and an interval that reaches to what a core of its own might give.
struct facts deduce_facts(const struct curves *curves);

// The better reading of each fact, or the newer one if they are as good. A quiet timing is better
// than what the system says, and that is better than a shared timing.
struct facts better_facts(const struct facts *older, const struct facts *newer);

// The size of the last ring that is worth timing, as it is well past the L2; infinite until known.
double last_useful_bytes(const struct curves *curves);

#endif
