// Where a program was each time the clock stopped it, read from the text of `perf script`.
//
// perf takes two kinds of sample. One, 1,999 times a second, has an address and the registers. The
// other, 199 times a second, has the whole call stack, which costs more to take and to read.
#ifndef PROFILE_H
#define PROFILE_H

#include "asm/isa.h"

enum { SAMPLE_HZ = 1999, STACK_HZ = 199, MOST_SNAPSHOTS = 4000 };

// The samples of one instruction. An address here is an offset into its function's file.
struct hit {
    uint64_t address;
    double samples;
};

// The registers of one sample, numbered as isa.h has them.
struct snapshot {
    uint64_t address, registers[REGISTER_COUNT];
};

// A function, by perf's word for it. All that a file has no names for is one symbol, called [FILE].
struct symbol {
    const char *name, *file;
    bool named;
    uint64_t start;
    double samples;
    // perf takes no sample in the kernel. These are the ticks so missed just before its samples.
    double missed_ticks;
    struct {
        struct hit *items;
        size_t count, capacity;
    } hits;
    struct {
        struct snapshot *items;
        size_t count, capacity;
    } snapshots;       // Up to MOST_SNAPSHOTS of its samples, spread evenly over the run.
    unsigned halvings; // How often that list has been thinned: after 3 times, it has 1 sample in 8.
};

struct frame {
    size_t symbol; // An index into the profile's.
    uint64_t address;
};

// The running function comes first, and its callers after it.
struct stack {
    struct frame *items;
    size_t count, capacity;
};

struct thread {
    long id;
    double seconds; // The time of its latest sample.
};

struct mapping {
    const char *file;
    uint64_t start, length, offset;
};

struct profile {
    double samples;
    struct {
        struct symbol *items;
        size_t count, capacity;
    } symbols;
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
// Takes perf's lines in order, may change each, and skips any that it does not know. It allocates
// only what the profile keeps, so that a long run needs no more memory.
void profile_add_line(struct profile *profile, char *line);

// Whether it is the system's, or only leads there: code that the user cannot change.
bool is_library(const struct symbol *symbol);

#endif
