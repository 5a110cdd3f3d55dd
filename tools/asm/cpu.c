#include "asm/cpu.h"

static uint64_t scramble(uint64_t bits) {
    for (int round = 0; round < 3; round++)
        bits = ((bits ^ bits >> 29) + 1) * 0xD6E8FEB86659FD93;
    return bits;
}

struct cpu cpu_start(uint64_t guess_seed) {
    struct cpu cpu = {0};
    for (size_t i = 0; i < CPU_REGISTERS; i++)
        cpu.registers[i] = cpu_guess(&cpu);
    cpu.compared = cpu_guess(&cpu);
    cpu.guess_seed = guess_seed;
    return cpu;
}

void cpu_free(struct cpu *cpu) {
    free(cpu->written.items);
    free(cpu->accessed.items);
}

uint64_t cpu_distance(uint64_t a, uint64_t b) {
    return a - b < b - a ? a - b : b - a;
}

uint64_t cpu_mix(const struct cpu *cpu, uint64_t a, uint64_t b) {
    return scramble(scramble(scramble(cpu->guess_seed) + a) + b);
}

uint64_t cpu_guess(struct cpu *cpu) {
    return cpu_mix(cpu, ++cpu->guesses, UINT32_MAX);
}

uint64_t cpu_constant(const char *text, size_t length) {
    char *end;
    uint64_t value = length ? strtoull(text, &end, 0) : 0;
    for (const char *c = length ? end : text; c < text + length; c++)
        value = scramble(value + (unsigned char)*c);
    return value;
}

uint64_t cpu_load(struct cpu *cpu, uint64_t address) {
    APPEND(struct access, &cpu->accessed, (struct access){address, false});
    // A stored value that matters, such as a counter on the stack, is among the latest.
    for (size_t i = cpu->written.count; i-- > 0 && cpu->written.count - i < 1000;)
        if (cpu->written.items[i].address == address)
            return cpu->written.items[i].value;
    return scramble(address);
}

void cpu_store(struct cpu *cpu, uint64_t address, uint64_t value, bool plain) {
    cpu->accessed.items[cpu->accessed.count - 1].only_stores = plain;
    APPEND(struct memory_word, &cpu->written, (struct memory_word){address, value});
}
