// The only calls to perf_event_open. Tests link another file in place of perf_seam.c.
#ifndef PERF_SEAM_H
#define PERF_SEAM_H

#include "common/common.h"

// The kernel's own layout: the count, and the nanoseconds for which it was wanted and was taken.
struct perf_reading {
    uint64_t value, enabled, running;
};

// In place of an errno, when the compiler lacked the header that perf_event_open needs.
enum { PERF_SEAM_NOT_BUILT = 4096 };

// Counts an event in this thread's user code. Returns a handle, or the negated errno.
int perf_seam_open(uint32_t type, uint64_t config);
bool perf_seam_read(int handle, struct perf_reading *reading);
void perf_seam_close(int handle);

#endif
