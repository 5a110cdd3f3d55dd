// Emulates a CPU's address arithmetic, and nothing else.
//
// To learn how far a pointer moves in one iteration, we run the loop on this CPU. Its registers and
// memory start as random 64-bit numbers. It does moves, adds and shifts exactly, and any other
// instruction gives a new random number. Two random numbers are never close. So if an address is
// 0x9F...10 in one iteration and 0x9F...30 in the next, it truly steps by 32 bytes.
#ifndef EMULATOR_H
#define EMULATOR_H

#include "asm/decode.h"

// Two numbers that are closer than this come from one random number, as two places in an array do.
enum { NEARBY = 1 << 24 };

struct memory_word {
    uint64_t address, value;
};

struct access {
    uint64_t address;
    bool only_stores; // Unlike `addq $1, (%rax)`, which loads too.
};

struct accesses {
    struct access *items;
    size_t count, capacity;
};

struct cpu {
    enum isa isa;
    bool intel_syntax;
    uint64_t registers[REGISTER_COUNT];
    uint64_t compared;   // The difference that the next branch tests.
    uint64_t guess_seed; // Another seed changes every result that the CPU cannot follow.
    uint64_t guesses;
    struct {
        struct memory_word *items;
        size_t count, capacity;
    } written;
    struct accesses accessed;
};

struct cpu cpu_start(const struct listing *listing, uint64_t guess_seed);
// Runs one statement of that listing. It follows no branch: the caller chooses what comes next.
void cpu_step(struct cpu *cpu, const struct statement *statement);
// A new random number each time.
uint64_t cpu_guess(struct cpu *cpu);
// |a - b|, where numbers wrap round.
uint64_t cpu_distance(uint64_t a, uint64_t b);

#endif
