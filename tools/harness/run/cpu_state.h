// Undoes what a variant left in the core's vector and floating-point registers.
#ifndef CPU_STATE_H
#define CPU_STATE_H

#include "base/base.h"

uint64_t float_control(void);
// Clears the upper halves, and puts the control register back. Returns whether traps had been
// turned on.
bool restore_cpu_state(uint64_t control);

#endif
