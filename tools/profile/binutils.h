// Asks objdump for a function's machine code, and addr2line for the source lines of addresses.
#ifndef PROFILE_BINUTILS_H
#define PROFILE_BINUTILS_H

#include "profile/code.h"

// The function's code within 8 KiB of its hottest instruction, with its samples, and in `command`
// the objdump line, for the caller to free. Empty when there is no objdump or no file.
struct code disassemble(const struct function *function, char **command);

struct source_line {
    char *file;
    long number;
    double samples;
};

struct source_lines {
    struct source_line *items; // The hottest first.
    size_t count, capacity;
};

// None when the program was built without -g, or there is no addr2line.
struct source_lines hottest_lines(const struct profile *profile);
void source_lines_free(struct source_lines *lines);

#endif
