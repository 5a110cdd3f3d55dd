// A loop whose events are known, for trying a hardware counter before it is believed.
//
// Each iteration makes two loads and one store, all in a line that is not in L1, and branches on a
// bit that it loaded. A counter of loads that reads 3 an iteration is counting the store too.
#ifndef KNOWN_LOOP_H
#define KNOWN_LOOP_H

#include "common/results.h"

enum { KNOWN_ITERATIONS = 4096 };

// Makes the data for one run. For a test of branch misses the bits must be `random`, so that half
// are mispredicted. For loads and stores they must not, as some cores count those of a wrong path.
void known_loop_prepare(bool random);
void known_loop_run(void);
// Whether a counter of this event may have counted `count` in one run that began with an empty L1.
bool known_loop_allows(enum metric event, double count);

#endif
