// State that a variant can leave behind in the core, where it would reach the next variant.
//
// - On x86, AVX code may leave data in the upper halves of the vector registers. Older SSE code
//   after it then runs up to 7 times slower, as each instruction must preserve those halves.
// - The floating-point control register sets the rounding, whether tiny numbers are flushed to
//   zero, and whether an invalid operation traps, which is to say crashes the program.
#ifndef CPU_STATE_H
#define CPU_STATE_H

#include "common/common.h"

#ifdef __x86_64__
#include <xmmintrin.h>

// In the MXCSR register, bits 0 to 5 only record what has happened. Bits 7 to 12 hold traps off.
enum { STATUS_BITS = 0x3F, TRAP_BITS = 0x1F80 };

static inline uint64_t float_control(void) {
    return _mm_getcsr() & ~(unsigned)STATUS_BITS;
}

static inline void set_float_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}

static inline void clear_upper_halves(void) {
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
}
#else
enum { TRAP_BITS = 0x9F00 }; // In AArch64's FPCR register.

static inline uint64_t float_control(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

static inline void set_float_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

static inline void clear_upper_halves(void) {}
#endif

// Clears the upper halves, and puts the control register back. Returns whether traps were on.
static inline bool restore_cpu_state(uint64_t control) {
    clear_upper_halves();
    const uint64_t changed = float_control() ^ control;
    if (changed)
        set_float_control(control);
    return changed & TRAP_BITS;
}

#endif
