// A line on stderr that shows a long run is alive.
#ifndef PROGRESS_H
#define PROGRESS_H

#include "base/base.h"

PRINTF_LIKE(1) void progress_show(const char *format, ...);
void progress_clear(void);
void progress_start(void);
// Seconds since then.
double progress_seconds(void);

#endif
