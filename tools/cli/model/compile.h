// Compiles a user's own C file to assembly, in the folder where they are, and writes nothing there.
#ifndef COMPILE_H
#define COMPILE_H

#include "base/base.h"

// CC from the environment, or else cc, as a list of words.
struct strings own_compiler(void);
void add_arguments(struct strings *command, const struct strings *more);
// Such as -lz or libfoo.a, which a compiler that does not link would warn of.
bool is_for_linker(const char *flag);

// At -O2 and with line numbers, unless `flags` say otherwise. Shows what the compiler says, and
// ends the program if it fails. The caller frees the assembly.
char *compile_to_assembly(const struct strings *compiler, const char *path,
                          const struct strings *flags);

#endif
