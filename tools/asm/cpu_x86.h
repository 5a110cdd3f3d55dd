// Runs one x86-64 instruction, in AT&T's syntax or Intel's, on the make-believe CPU.
#ifndef CPU_X86_H
#define CPU_X86_H

#include "asm/cpu.h"

// There is at least one operand.
void step_x86(struct cpu *cpu, const char *mnemonic, const struct strings *operands, bool intel);

#endif
