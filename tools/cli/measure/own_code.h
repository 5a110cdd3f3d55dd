// Makes a lab's binary of a user's own C files, for `tools/lab measure`.
//
// Each file is compiled to assembly, where every `uint64_t measure_NAME(size_t n)` is found. Those
// are wrapped in a lab (harness/kit/own_code.h) and linked with the harness. That binary times them
// and prints the table, as any lab's does.
#ifndef OWN_CODE_H
#define OWN_CODE_H

#include "asm/flow.h"
#include "common/run_report.h"

#define MEASURED_PREFIX "measure_"

struct own_file {
    const char *path, *assembly;
    struct listing listing;
    struct functions functions;
};

struct own_code {
    struct strings compiler, flags;
    struct own_file *files;
    size_t count;
    struct strings variants; // The NAME of each measure_NAME, in the order of the source.
    bool has_setup, has_reset;
    const char
        *scratch; // The folder for what is built, so that nothing is left among the user's files.
    const char *binary;
};

// Ends the program when the code does not compile or link, or has no function to measure.
struct own_code own_code_build(const struct strings *paths, const struct strings *flags);

// For a function that crashed or hung: builds the code again with AddressSanitizer, calls the
// function alone, and names the line on stderr. Says nothing when the compiler has no sanitizer, or
// the fault does not happen again.
void locate_fault(const struct own_code *code, const struct variant_fault *fault);

struct own_function {
    const struct own_file *file; // NULL when there is no such function.
    struct range range;
};

// By its name in C. One in the file `near`, which may be NULL, comes before those of other files.
struct own_function own_code_find(const struct own_code *code, const char *name,
                                  const struct own_file *near);
// A symbol without what the system adds: a Mac's underscore, or ELF's @PLT.
char *name_in_c(const char *symbol);

#endif
