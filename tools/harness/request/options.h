// What the command line asks for.
#ifndef OPTIONS_H
#define OPTIONS_H

#include "harness/request/hooks.h"

// What was typed, besides the values that lab_flag gives.
struct typed {
    const char *size;        // NULL when there is none.
    struct strings variants; // From each --variant.
};

// Ends the program after --help or --version, or at a flag that is not known.
struct typed read_command_line(char *const *arguments);

enum action {
    ACTION_MEASURE,
    ACTION_SWEEP,
    ACTION_VERIFY,
    ACTION_APART,
    ACTION_DEBUG,
    ACTION_DESCRIBE,
    ACTION_LAB_COMMAND, // A hook has set request.command.
    ACTION_KIT_COMMAND
};

struct options {
    enum action action;
    struct job job;
    struct lab_request request; // As the `start` hooks left it.
    job_command *kit_command;
    bool csv;
    const char *report_path; // From --report; NULL without it.
};

// Ends the program after a wrong call. `report` gets the size, and any variant that is left out.
struct options options_of(const struct typed *typed, struct run_report *report);

#endif
