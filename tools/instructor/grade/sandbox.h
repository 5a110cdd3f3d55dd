// Runs a student's code where it can do no harm, with bubblewrap (bwrap), which is Linux only.
//
// First the course is copied to a temporary folder, without its solutions and marking guides. Each
// run then sees that copy and the system's programs, read-only, with the student's files in
// place of the starter. It has no network, no home folder and no sight of the class or of other
// processes. What it writes goes to memory, and is gone when it ends.
#ifndef SANDBOX_H
#define SANDBOX_H

#include "instructor/handin/student_files.h"

struct sandbox {
    const char *stage; // The temporary folder, which is removed when the program ends.
    size_t seconds, memory_bytes;
};

// Ends the program when there is no bubblewrap, or it cannot make a sandbox here. The course, the
// class's folder and the roster, which may be NULL, are hidden wherever they lie.
struct sandbox sandbox_open(const char *class_folder, const char *roster, size_t seconds,
                            size_t memory_bytes);

enum sandbox_end {
    SANDBOX_FINISHED,
    SANDBOX_UNBUILT,
    SANDBOX_FAILED,
    SANDBOX_TIMED_OUT,
    SANDBOX_FULL
};

struct sandbox_run {
    enum sandbox_end end;
    char *out, *err; // The first 64 KiB of each.
};

struct sandbox_job {
    const struct lab_folder *lab;
    enum task task;
    const char *id; // Chooses the version, in a lab that has one for each student. May be empty.
    const struct sources *sources;
};

// Builds the task from `sources`, and runs `tools/lab rerun --inside` on it. With NULL `sources` it
// takes the course's own starter, and keeps what it builds for the runs that follow.
struct sandbox_run sandbox_run(const struct sandbox *sandbox, struct sandbox_job job);

#endif
