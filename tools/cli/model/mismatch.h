// Notices a measurement that the model calls impossible.
//
// The model leaves out cache misses and mispredicts, so a loop that measures slower is no surprise.
// One that measures clearly faster shows that the model is of another core.
#ifndef MISMATCH_H
#define MISMATCH_H

#include "base/results.h"

// `listing_path` is a lab's listing, and `measured` a run of its binary on this machine. Returns
// NULL, or a paragraph that names each such variant and the unit that differs.
char *model_mismatch(const char *listing_path, const struct results *measured);

#endif
