// The text of one rank, or of all the ranks that have no label, on its way into the tallies.
//
// perf writes a count and its name separately, so another rank's output can come between them and
// *tear* the line. Such counts and names wait here until there are as many of each. They are used
// only if every way of pairing them gives the same answer: all the names are one event's, or all
// the counts are equal.
#ifndef COUNTERS_STREAM_H
#define COUNTERS_STREAM_H

#include "cli/counters/tally.h"

// What all of a log's streams add to.
struct totals {
    struct tallies tallies;
    size_t headers, footers;  // Of text reports.
    bool repeated_rank;       // A labelled rank has two reports.
    double shortest, longest; // Of the reports' elapsed seconds; 0 before the first.
    size_t dropped;           // Counts that were torn or cut, and could not be recovered.
    bool stray_share;         // A torn line said that some count was scaled.
    bool aligned;             // Some count had perf's own spacing.
    char decimal_mark;        // A point or a comma, once a line has shown which.
    const char *layout;       // The flag behind a layout that cannot be read.
};

enum fragment_kind { HAS_COUNT = 1, HAS_NAME = 2, HAS_BOTH = 3 };

// A count, an event's name, or a whole line with both.
struct fragment {
    enum fragment_kind kind;
    struct reading reading;
};

struct stream {
    bool labelled, has_report;
    size_t headers;
    size_t open;              // The reports whose header has come, and whose footer has not.
    bool interleaved;         // Several reports have been open at once.
    struct text partial_line; // A line that another rank's label broke into.
    struct {
        struct fragment *items;
        size_t count, capacity;
    } waiting;
    struct fragment latest; // Not yet in the tallies, as its share may come on a later line.
    bool has_latest;
    struct pending_counts pending;
};

void stream_read(struct stream *stream, const char *line, struct totals *totals);
// Ends the open reports, and adds what is waiting to the tallies.
void stream_close_reports(struct stream *stream, struct totals *totals);

#endif
