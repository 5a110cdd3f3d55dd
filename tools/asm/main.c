// mark BUILT_WITH FILE.s...
//
// The marker is a step of the build. It joins a lab's compiled sources into bin/NN.s, on stdout,
// and marks each variant's hot loop as a region for llvm-mca.
//
// llvm-mca's manual has you put its markers in the C source, with asm(). That changes the code
// round them, and can stop a loop from being vectorised. So the marker works on the compiler's
// output:
//
//   listing.h    parses the assembly into statements
//   sources.h    finds the line of C behind each instruction
//   tidy.h       drops what only debuggers need, and keeps the files' private names apart
//   flow.h       divides the statements into functions
//   loops.h      finds the hot loop of each variant, and the elements in one iteration
//   annotate.h   calls those in turn, and writes the result
#include "asm/annotate.h"
#include "base/files.h"

int main(int count, char **arguments) {
    set_program_name("mark");
    if (count < 3)
        fail(STATUS_USAGE, "usage: mark BUILT_WITH FILE.s...");
    struct strings parts = {0};
    for (int i = 2; i < count; i++) {
        const char *why;
        char *const part = read_text(arguments[i], &why);
        if (!part)
            fail(STATUS_FAILED, "cannot read %s: %s", arguments[i], why);
        strings_keep(&parts, part);
    }
    char *const listing = annotate(&parts, arguments[1]);
    fputs(listing, stdout);
    free(listing);
    strings_free(&parts);
    return (int)finish_output(STATUS_OK);
}
