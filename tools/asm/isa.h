// The instruction sets (ISAs) whose assembly is read, and how to tell which one a text is in.
#ifndef ISA_H
#define ISA_H

#include "common/common.h"

// A text is ISA_UNKNOWN when no register gives it away, and ISA_FOREIGN when its registers are
// those of some third instruction set, such as RISC-V or 32-bit Arm.
enum isa { ISA_UNKNOWN, ISA_X86_64, ISA_AARCH64, ISA_FOREIGN };

#ifdef __aarch64__
#define ISA_HOST ISA_AARCH64
#define ISA_OTHER ISA_X86_64
#else
#define ISA_HOST ISA_X86_64
#define ISA_OTHER ISA_AARCH64
#endif

const char *isa_name(enum isa isa);

// The instruction set that has a register of this lower-case name. x86's come without their %.
enum isa isa_of_register(const char *name);
enum isa guess_isa(const char *assembly);

enum { REGISTER_COUNT = 32, NO_REGISTER = -1 };

// The number of the general register that has this lower-case name at any width, so %rax and eax
// are both 0, and x5 and w5 both 5. Any other word gives NO_REGISTER.
int register_number(const char *name, enum isa isa);
int stack_register(enum isa isa);

#endif
