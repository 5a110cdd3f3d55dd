// What the measuring child is doing, where its parent can see it.
#ifndef BOARD_H
#define BOARD_H

#include "base/run_report.h"
#include "harness/request/job.h"
#include "harness/time/estimate.h"
#include "harness/time/usage.h"

enum activity { IN_HARNESS, IN_FILL, IN_RESET, IN_EXPECT, IN_VARIANT };

struct fault {
    enum fault_kind kind;
    size_t n;
    uint64_t got, expected; // FAULT_WRONG
    bool real;              // Those two are lab_reals.
    int signal;             // FAULT_CRASHED; and FAULT_DAMAGED, where 0 is for traps left on
    double seconds;         // FAULT_HUNG
    double slowdown;        // FAULT_REMEMBERED: on new input; 0 when it gave an old answer there
};

// What a checked call should have given, and what it returned.
struct check {
    uint64_t expected, returned;
    bool real; // They are lab_reals.
};

// What a child that ran to its end hands back. It starts from the last round's.
struct round_report {
    struct round round;
    struct events events[LAB_MAX_VARIANTS];
    struct system_counts system_counts[LAB_MAX_VARIANTS];
    struct check checks[LAB_MAX_VARIANTS]; // At the job's size.
    double huge_share;                     // See workload_huge_share.
    bool threads_share_core;
    bool fresh; // Its process was started anew, and not only forked.
};

struct board {
    // What the child is to do.
    struct job job;
    int lifeline; // The pipe whose closing tells the parent that the child has ended.
    // What it is doing.
    volatile enum activity activity;
    volatile size_t variant, n;
    volatile size_t beginnings; // It stops growing when the lab's code hangs.
    bool began, variant_has_run, finished;
    struct fault fault;
    struct round_report report;
};

// Private to this process until board_share is called.
extern struct board *board;
// Wipes the board, and shares it with the next child. Returns the file that holds it, which a child
// that starts anew gives to board_join.
int board_share(void);
void board_join(int file);

void variant_begins(size_t variant, size_t n);
void lab_code_begins(enum activity activity, size_t n);
void lab_code_ends(void);
// Posts the fault of the variant in hand, and ends the child.
_Noreturn void variant_fails(struct fault fault);

#endif
