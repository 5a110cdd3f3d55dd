// The text of one rank, or of all the ranks that have no label, on its way into the tallies.
//
// perf writes a count and its name apart, so other ranks' words can come between them. Counts and
// names wait here until there are as many of each. They are used only if every way of pairing
// them gives the same answer.
#ifndef COUNTERS_STREAM_H
#define COUNTERS_STREAM_H

#include "cli/counters/tally.h"

// What all of a log's streams add to.
struct totals {
    struct tallies tallies;
    size_t headers, footers;  // Of text reports.
    bool repeated_rank;       // A labelled rank has two reports.
    double shortest, longest; // Of the reports' elapsed seconds; 0 before the first.
    size_t lost;              // Counts that were torn or cut beyond mending.
    bool stray_share;         // A torn line said that some count was scaled.
    bool aligned;             // Some count had perf's own spacing.
    char decimal_mark;        // Its last byte, once a line has shown it.
    const char *layout;       // The flag behind a layout that cannot be read.
};

enum piece_kind { PIECE_COUNT = 1, PIECE_NAME = 2, PIECE_BOTH = 3 };

struct piece {
    enum piece_kind kind;
    struct reading reading;
};

struct pieces {
    struct piece *items;
    size_t count, capacity;
};

struct stream {
    bool labelled, has_report;
    size_t headers;
    size_t open;
    bool crowded;        // Several reports have been open at once.
    struct text unended; // A line that another rank's label broke into.
    struct pieces waiting;
    struct piece held; // The latest count, as its share may come on a later line.
    bool holding;
    struct partials partials;
};

void stream_read(struct stream *stream, const char *line, struct totals *totals);
// Settles what is waiting, and frees the stream's memory.
void stream_end(struct stream *stream, struct totals *totals);

#endif
