// Runs one AArch64 instruction on the make-believe CPU.
#ifndef CPU_AARCH64_H
#define CPU_AARCH64_H

#include "asm/cpu.h"

// There is at least one operand.
void step_aarch64(struct cpu *cpu, const char *mnemonic, const struct strings *operands);

#endif
