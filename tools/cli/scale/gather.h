// Makes one figure for a job from its ranks' reports, or names the ranks that gave none.
#ifndef SCALE_GATHER_H
#define SCALE_GATHER_H

#include "base/process.h"

// A figure that was not measured is NAN.
struct gathered {
    double seconds, checksum;
    double references, misses; // Means over the ranks.
    size_t cores;              // That the ranks had between them; 0 where that is not known.
    bool crowded;              // Some had to share a core.
    char *failure;             // For the caller to free, or NULL. There are then no figures.
};

struct gathered no_figures(void);
struct gathered gather(const struct finished *job, size_t ranks);

#endif
