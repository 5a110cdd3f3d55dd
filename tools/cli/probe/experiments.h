// The probe's experiments: the sizes that each tries, the memory that it needs, and its loop.
#ifndef PROBE_EXPERIMENTS_H
#define PROBE_EXPERIMENTS_H

#include "cli/probe/curves.h"
#include "cli/probe/loops.h"

// The size after `x`, where 0 asks for the first. Returns 0 after the last.
size_t next_size(enum experiment experiment, size_t x);

// The memory that the experiments run in.
struct testbed {
    size_t line_bytes; // How far apart the nodes of EXPERIMENT_BYTES lie.

    unsigned char *rings, *pages;
    const struct link
        *in_memory[2]; // Cursors on a ring larger than the caches; NULL when memory is short.

    // The experiment that is set up.
    enum experiment experiment;
    size_t x, nodes, offset;
    const struct link *at;
};

// Maps up to 350 MiB, which stay until the process ends.
struct testbed testbed_make(void);
bool testbed_can_run(const struct testbed *testbed, enum experiment experiment);
// Builds what the experiment needs, and brings it into the caches.
void testbed_set_up(struct testbed *testbed, enum experiment experiment, size_t x);
// Returns the number of operations in so many iterations.
double testbed_run(struct testbed *testbed, size_t iterations);

#endif
