// What the command line asks for.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "base/machine.h"
#include "harness/request/job.h"

enum action {
    ACTION_MEASURE,
    ACTION_SWEEP,
    ACTION_VERIFY,
    ACTION_APART,
    ACTION_DEBUG,
    ACTION_DESCRIBE,
    ACTION_OWN_COMMAND // A hook has set request.command.
};

enum counting {
    COUNT_AS_NEEDED, // Hardware counters, and simulation for what the lab shows and they do not.
    COUNT_SIMULATED,
    COUNT_NOTHING
};

struct options {
    struct lab_request request; // The part that a lab's hooks see.
    enum action action;
    struct job job;
    bool csv;
    enum counting counting;
    struct cache cache;      // From --cache; all zeros without it.
    const char *report_path; // From --report; NULL without it.
    bool relaunched;         // This process is a copy that the harness started.
};

// Ends the program after --help or a wrong call.
void read_options(char *const *arguments, struct options *options);

// Ends the program if the arrays at size n do not fit the memory that is free.
void refuse_unless_room(size_t n);

// For a kit's `start`, which may need more than a lab's does.
static inline struct options *options_round(struct lab_request *request) {
    return (struct options *)request;
}

#endif
