// Dates as an instructor types them and as a download's file names have them. All are in this
// machine's time zone. 0 stands for no date.
#ifndef DATES_H
#define DATES_H

#include "common/number.h"

#include <time.h>

enum { SECONDS_A_DAY = 24 * 60 * 60 };

// 2031-01-19 17:00 or 2031-01-19 5pm, with the whole of that minute; or 2031-01-19 for the end of
// that day.
bool read_typed_date(const char *text, time_t *date, const char **error);

// The seconds by which this machine's clocks are ahead of UTC at that date.
long zone_offset(time_t date);
// By the clock on the wall: from noon to noon is one day, also when the clocks change between them.
double seconds_after(time_t date, time_t start);

// These read the date that `text` starts with, and return what follows it; NULL without one.
// 2031-01-19-09-15-40.
const char *read_blackboard_date(const char *text, time_t *date);
// Jan 19, 2031 915 AM, or 19 January 2031 2115.
const char *read_brightspace_date(const char *text, time_t *date);

// Such as 2031-01-19 09:15.
struct digits format_date(time_t date);

#endif
