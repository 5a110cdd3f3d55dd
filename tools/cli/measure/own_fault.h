// Finds the line at which a user's function crashes or hangs.
#ifndef OWN_FAULT_H
#define OWN_FAULT_H

#include "base/run_report.h"
#include "cli/measure/own_code.h"

// Builds the code again with AddressSanitizer, calls the function alone, and names the line on
// stderr. Says nothing when the compiler has no sanitizer, or the fault does not happen again.
void locate_fault(const struct own_code *code, const struct variant_fault *fault);

#endif
