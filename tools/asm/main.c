// mark BUILT_WITH FILE.s...
//
// The marker is a step of the build. It joins a lab's compiled sources into bin/NN.s, on stdout,
// and marks each variant's hot loop as a region for llvm-mca.
//
// llvm-mca's manual has you put its markers in the C source, with asm(). That changes the code
// round them, and can stop a loop from being vectorised. So the marker works on the compiler's
// output:
//
//   listing.h    parses the assembly into statements, and finds the line of C behind each
//   decode.h     says what one instruction does
//   flow.h       divides the statements into functions, and finds their loops
//   trace.h      runs a loop on emulator.h's CPU, to count the elements in one iteration
//   loops.h      chooses each variant's hot loop
//   annotate.h   calls those, drops what only debuggers need, and writes the result
//
// `tools/lab predict`, `measure` and `profile` use the same modules, and also dialects.h.
#include "asm/annotate.h"
#include "common/files.h"

int main(int count, char **arguments) {
    set_program_name("mark");
    if (count < 3)
        fail(STATUS_USAGE, "usage: mark BUILT_WITH FILE.s...");
    struct strings parts = {0};
    for (int i = 2; i < count; i++) {
        const char *error;
        char *const part = read_text(arguments[i], &error);
        if (!part)
            fail(STATUS_FAILED, "cannot read %s: %s", arguments[i], error);
        strings_keep(&parts, part);
    }
    fputs(annotate(&parts, arguments[1]), stdout);
    return (int)finish_output(STATUS_OK);
}
