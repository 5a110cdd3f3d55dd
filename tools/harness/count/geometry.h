// The caches that valgrind is asked to simulate.
#ifndef GEOMETRY_H
#define GEOMETRY_H

#include "common/machine.h"

// Reads SIZE,WAYS,LINE. False if valgrind cannot simulate that cache.
bool geometry_parse(const char *typed, struct cache *cache, const char **error);
// The same line and nearly the same size, with a number of sets that is a power of two.
struct cache geometry_nearest(struct cache cache);
// Such as "32 KiB, 8 ways, 64-byte lines".
const char *geometry_describe(struct cache cache);

struct geometry {
    struct cache l1, last;
    const char *caveats; // Where it is not what the machine has; empty otherwise.
};

// `l1` is the user's, or NULL for this machine's. The last level is always this machine's.
struct geometry geometry_choose(const struct cache *l1);

#endif
