// The machine code of a function, from objdump: what each instruction does, and where the loops
// are.
#ifndef PROFILE_CODE_H
#define PROFILE_CODE_H

#include "profile/profile.h"

enum instruction_kind {
    KIND_PLAIN,
    KIND_BRANCH, // Taken or not by a condition.
    KIND_JUMP,
    KIND_RETURN,
    KIND_CALL,
    KIND_SYSTEM_CALL,
    KIND_ATOMIC,
    KIND_STRING // x86's rep movs and the like, which loop by themselves.
};

struct operation {
    uint64_t address, target; // No target is 0.
    char *text;
    enum instruction_kind kind;
    int written;  // The general register that it changes, or -1.
    int64_t step; // Not 0 when all it does to that register is to add this constant.
    bool narrow;  // The register is written as 32 bits.
    char *place;  // Its operand in memory, such as 8(%rax,%rcx,4); NULL without one.
    bool stores;
    int base, index, scale; // Of that operand. No register is -1.

    double samples;
};

struct code {
    struct operation *items;
    size_t count, capacity;
    uint64_t bias; // What to add to a profile's address to get objdump's.
};

// Reads `objdump -d --no-show-raw-insn`, for x86-64 or AArch64.
struct code code_read(const char *disassembly);
void code_free(struct code *code);
// The index of the operation that holds the byte at `address`; `count` when there is none.
size_t code_find(const struct code *code, uint64_t address);

// Operations from `first` to `last`, both included.
struct stretch {
    size_t first, last;
    bool loops;
};

// The shortest loop that holds most of the samples; failing that, all the code that has any.
struct stretch hot_stretch(const struct code *code);
double samples_in(const struct code *code, struct stretch stretch);

#endif
