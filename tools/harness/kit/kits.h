// The kits that plug into the core through hooks.
#ifndef KITS_H
#define KITS_H

#include "base/base.h"
#include "harness/lab.h"

extern const struct lab_hooks points_kit;      // points.c: points, divided among a job's ranks.
extern const struct lab_hooks blas_kit;        // blas.c: a library to compare with.
extern const struct lab_hooks cache_sizes_kit; // caches.c: read off a sweep.
extern const struct lab_hooks cache_ways_kit;  // caches.c

#endif
