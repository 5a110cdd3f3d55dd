// Where a program was each time the clock stopped it, read from the text of `perf script`.
//
// perf takes two kinds of sample. One, 1,999 times a second, has an address and the registers. The
// other, 199 times a second, has the whole call stack, which is dearer to take and to read.
#ifndef PROFILE_H
#define PROFILE_H

#include "base/base.h"

enum { SAMPLE_HZ = 1999, STACK_HZ = 199, REGISTERS = 31, MOST_SNAPSHOTS = 4000 };

// An address here is an offset into the function's file, as perf gives it.
struct spot {
    uint64_t address;
    double samples;
};

struct snapshot {
    uint64_t address, registers[REGISTERS];
};

// All that a file has no names for is one function, called [FILE].
struct function {
    char *name, *file;
    bool named;
    uint64_t start;
    double samples;
    double missed; // Ticks of the clock that gave no sample, just before those that found it.
    struct {
        struct spot *items;
        size_t count, capacity;
    } spots;
    struct {
        struct snapshot *items;
        size_t count, capacity;
    } snapshots;       // Up to MOST_SNAPSHOTS of its samples, spread evenly over the run.
    unsigned halvings; // One sample in 2 to this power is among them.
};

struct site {
    size_t function; // An index into the profile's.
    uint64_t address;
};

// The running function comes first, and its callers after it.
struct stack {
    struct site *items;
    size_t count, capacity;
};

struct thread {
    long id;
    double seconds; // Of the latest.
};

struct mapping {
    char *file;
    uint64_t start, length, offset;
};

struct profile {
    double samples;
    struct {
        struct function *items;
        size_t count, capacity;
    } functions;
    struct {
        struct stack *items;
        size_t count, capacity;
    } stacks;
    struct {
        struct thread *items;
        size_t count, capacity;
    } threads;
    struct {
        struct mapping *items;
        size_t count, capacity;
    } mappings;
};

// The fields that `perf script -F` must print.
#define SCRIPT_FIELDS "event,tid,time,ip,sym,symoff,dso,uregs"
// Takes perf's lines in order, may change each, and skips any that it does not know.
void profile_add_line(struct profile *profile, char *line);

void profile_free(struct profile *profile);

// Whether it is the system's, or only leads there: code that the user cannot change.
bool is_library(const struct function *function);

// A general register's number, from any name that perf or objdump has for it; -1 for other words.
int register_named(const char *name, size_t length);

#endif
