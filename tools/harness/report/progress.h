// A line on stderr that shows a long run is alive.
#ifndef PROGRESS_H
#define PROGRESS_H

#include "common/common.h"

void progress_start(void);
// Seconds since then.
double progress_seconds(void);

// Shows those seconds, and what the run is doing.
PRINTF_LIKE(1) void progress_show(const char *format, ...);
// Shows the same with the seconds of now. It returns true, so that it can be a `keep_waiting`.
bool progress_refresh(void);
void progress_clear(void);

#endif
