// A make-believe CPU that knows only address arithmetic.
//
// To learn how far a pointer moves in one iteration, the marker runs the loop on this CPU. Its
// registers and memory start as random 64-bit numbers. It does moves, adds and shifts exactly, and
// any other instruction gives a new random number. Two random numbers are never close. So if an
// address is 0x9F...10 in one iteration and 0x9F...30 in the next, it truly steps by 32 bytes.
#ifndef CPU_H
#define CPU_H

#include "base/base.h"

enum { CPU_REGISTERS = 32, X86_STACK_POINTER = 4, ARM_STACK_POINTER = 31 };
// Numbers that are closer than this are related.
enum { NEARBY = 1 << 24 };

struct memory_word {
    uint64_t address, value;
};

struct access {
    uint64_t address;
    bool only_stores;
};

struct accesses {
    struct access *items;
    size_t count, capacity;
};

struct cpu {
    uint64_t registers[CPU_REGISTERS];
    uint64_t compared;   // The difference that the next branch tests.
    uint64_t guess_seed; // Another seed changes every result that the CPU cannot follow.
    uint64_t guesses;
    struct {
        struct memory_word *items;
        size_t count, capacity;
    } written;
    struct accesses accessed;
};

struct cpu cpu_start(uint64_t guess_seed);
void cpu_free(struct cpu *cpu);

uint64_t cpu_distance(uint64_t a, uint64_t b);
// A new random number each time.
uint64_t cpu_guess(struct cpu *cpu);
// The result of an operation that it cannot follow: random, but the same for the same inputs.
uint64_t cpu_mix(const struct cpu *cpu, uint64_t a, uint64_t b);
// A number's value, or a random one that is the same for the same symbol.
uint64_t cpu_constant(const char *text, size_t length);
// Notes an access, and returns what is there.
uint64_t cpu_load(struct cpu *cpu, uint64_t address);
// Follows a cpu_load of that address. A `plain` store does not use what was there.
void cpu_store(struct cpu *cpu, uint64_t address, uint64_t value, bool plain);

#endif
