// A user's own C files, compiled to assembly, and the functions in them that are to be measured.
//
// `tools/lab measure mine.c` makes a lab of a plain C file, in four steps:
//
//   own_code.h     compiles each file, and finds every `uint64_t measure_NAME(size_t n)`
//   own_binary.h   wraps those in a lab (harness/kit/own_code.h) and links it with the harness.
//                  That binary times them and prints the table, as any lab's does
//   own_loops.h    gives llvm-mca's bound for each one's hot loop, and notices an emptied function
//   own_fault.h    runs one that crashed or hung again under AddressSanitizer, to name the line
#ifndef OWN_CODE_H
#define OWN_CODE_H

#include "asm/flow.h"
#include "cli/model/compile.h"

#define MEASURED_PREFIX "measure_"

struct own_file {
    const char *path;
    char *assembly;
    struct listing listing;
    struct functions functions;
};

struct own_code {
    struct strings compiler, flags;
    struct own_file *files;
    size_t count;
    struct strings variants; // The NAME of each measure_NAME, in the order of the source.
    bool has_setup, has_reset;
};

// `paths` must outlive the result. Ends the program when a file does not compile, or when none has
// a function to measure.
struct own_code own_code_compile(const struct strings *paths, const struct strings *flags);
void own_code_free(struct own_code *code);

struct own_function {
    const struct own_file *file; // NULL when there is no such function.
    struct range range;
};

// By its name in C. One in the file `near`, which may be NULL, comes before those of other files.
struct own_function own_code_find(const struct own_code *code, const char *name,
                                  const struct own_file *near);
// A symbol without what the system adds: a Mac's underscore, or ELF's @PLT. The caller frees it.
char *name_in_c(const char *symbol);

// The compiler and `words`, to be followed by more. The caller frees the list.
struct strings own_command(const struct own_code *code, const char *words);

#endif
