// Tells what one line is, in each of perf stat's three formats:
//
//     text             5,203      page-faults:u     #  311.8 K/sec     (66.61%)
//     CSV (-x,)        5203,,page-faults:u,16690000,66.61,,
//     JSON (-j)        {"counter-value" : "5203.000000", "event" : "page-faults:u", ...}
#ifndef COUNTERS_FORMATS_H
#define COUNTERS_FORMATS_H

#include "cli/counters/reading.h"

// The columns that a text report gives to a count.
enum { COUNT_WIDTH = 18 };

enum line_kind {
    LINE_OTHER,
    LINE_TEXT,      // A count, laid out as perf does.
    LINE_UNALIGNED, // The same without perf's spacing: an editor lost it, or a program printed it.
    LINE_RECORD,    // A count in CSV or JSON, which have no header and no footer.
    LINE_DAMAGED,   // Part of such a record.
    LINE_LAYOUT     // A count for one interval, CPU, thread or cgroup, which is not supported.
};

struct parsed_line {
    enum line_kind kind;
    struct reading reading;
    const char *layout; // For LINE_LAYOUT, the flag of perf stat that gives it.
};

// `reports_open` is how many text reports have begun and not ended.
struct parsed_line parse_line(const char *line, size_t reports_open);

#endif
