// Puts samples beside the program's code: a function's instructions from objdump, which tools/asm
// decodes and finds the loops of, and source lines from addr2line.
#ifndef PROFILE_CODE_H
#define PROFILE_CODE_H

#include "asm/flow.h"
#include "profile/profile.h"

struct instruction {
    uint64_t address;
    const char *name, *text; // The mnemonic, and all of it.
    struct effects effects;
    size_t target; // The instruction that it branches or jumps to, or NOWHERE.
    double samples;
};

// A `struct range` here counts these instructions, and not the statements of a listing.
struct code {
    struct instruction *items;
    size_t count, capacity;
    struct {
        struct range *items; // Each from its first instruction to its last, outer ones first.
        size_t count, capacity;
    } loops;
    uint64_t bias; // What to add to a profile's address to get objdump's.
};

// Reads what `objdump -d` prints, for x86-64 or AArch64.
struct code code_read(const char *disassembly);
// The function's code within 8 KiB of its hottest instruction, with its samples. Empty when there
// is no objdump or no file.
struct code disassemble(const struct symbol *symbol);
double samples_in(const struct code *code, struct range range);

struct hot_code {
    struct range range;
    bool is_loop;
};

// The shortest loop that holds 70% of the samples; failing that, all the code that has any.
struct hot_code find_hot_code(const struct code *code);

struct source_line {
    const char *file;
    long number;
    double samples;
};

struct source_lines {
    struct source_line *items; // The hottest first.
    size_t count, capacity;
};

// None when the program was built without -g, or there is no addr2line.
struct source_lines hottest_lines(const struct profile *profile);

#endif
