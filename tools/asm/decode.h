// What one instruction does, going by its text: where control goes next, what kind of work it is,
// and which registers and memory it uses. A statement that is no instruction does nothing.
#ifndef DECODE_H
#define DECODE_H

#include "asm/listing.h"

// A branch is conditional, and a jump is not.
enum flow { FLOW_ONWARD, FLOW_CALL, FLOW_BRANCH, FLOW_JUMP, FLOW_RETURN };
enum flow flow_of(const struct statement *statement, enum isa isa);

// The operand of a call, branch or jump that says where to.
const char *destination_of(const struct statement *statement, enum isa isa);
// Whether that is a register or a place in memory, as in a `switch` or a call through a pointer.
bool is_indirect(const struct statement *statement, enum isa isa);

enum work {
    WORK_LOADS = 1 << 0,
    WORK_STORES = 1 << 1,
    WORK_MULTIPLIES = 1 << 2,
    WORK_DIVIDES = 1 << 3,
    WORK_CALLS = 1 << 4
};

// One of the last three, or 0. Loads and stores depend on the operands.
unsigned work_of(const struct statement *instruction, enum isa isa);
bool uses_vectors(const struct statement *instruction, enum isa isa);
// The multiplies of floats in it, fused with an add or not: 8 for `vmulps %ymm0, %ymm1, %ymm2`.
size_t multiplies_in(const struct statement *instruction, enum isa isa);

// What is inside the brackets of `8(%rax,%rcx,4)` or of `[x1, x2, lsl 3]`, split at its commas.
struct strings address_terms(const char *operand);

// The address base + index * scale, and some constant. Either register may be NO_REGISTER.
struct memory_operand {
    const char *text; // Such as 8(%rax,%rcx,4); NULL for an instruction that uses no memory.
    int base, index, scale;
    bool stores;
};

enum instruction_kind {
    INSTRUCTION_PLAIN,
    INSTRUCTION_SYSTEM_CALL,
    INSTRUCTION_ATOMIC,
    INSTRUCTION_STRING // x86's `rep stosq` and the like, each a loop in one instruction.
};

enum instruction_kind kind_of(const struct statement *instruction, enum isa isa);

// The stack pointer counts as NO_REGISTER here, as it walks no array.
struct effects {
    enum flow flow;
    enum instruction_kind kind;
    int written;  // The general register that it changes.
    int64_t step; // Not 0 when all it does to that register is to add this constant.
    bool narrow;  // The register is written as 32 bits.
    struct memory_operand memory;
};

// For an instruction as objdump prints it, which for x86-64 is in AT&T's syntax.
struct effects effects_of(const struct statement *instruction, enum isa isa);

#endif
