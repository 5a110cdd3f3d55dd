// What a note still lacks, and so the one next thing to do. Nothing here runs a lab: the notes are
// the only memory of a student's progress.
#ifndef PROGRESS_H
#define PROGRESS_H

#include "cli/note/note.h"

// In the order that a student meets them.
enum step {
    STEP_START,
    STEP_MEND,
    STEP_PREDICT,
    STEP_RECORD,
    STEP_SIGN,
    STEP_ANSWER,
    STEP_EXPLAIN,
    STEP_EXERCISE,
    STEP_RECHECK, // The exercise passed, and its file has changed since.
    STEP_DONE
};

struct progress {
    enum step step;
    const char *lack;   // What is missing, as a clause.
    const char *advice; // What to do about it, as a sentence.
};

// From the note alone, which may be anyone's.
struct progress progress_of(const struct note *note, const struct note *template,
                            const struct lab_folder *lab);
// From this checkout's notes/NN.md and exercise.c.
struct progress progress_read(const struct lab_folder *lab);
// For a step that the caller knows to be next, as when a run has just contradicted a claim.
struct progress progress_at(enum step step, const struct lab_folder *lab);
// How to go about a task.
const char *task_advice(const struct lab_folder *lab, enum task task);
// Whether the student's file in this checkout differs from the one that the record was made on.
bool task_has_changed(const struct record *record, const struct lab_folder *lab, enum task task);

// The first lab that was started and is not done, or else the first not started. False when every
// lab is done.
bool current_lab(struct lab_folder *lab);
// The lab that was typed, or the current one when `typed` is NULL. Ends the program without one.
struct lab_folder chosen_lab(const char *typed);
// Prints the next step in a lab. For NULL it is the current lab, or that the course is done.
void print_next_step(const struct lab_folder *lab);

#endif
