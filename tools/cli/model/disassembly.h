// Reads the lines of a disassembler: GNU's or LLVM's objdump, gdb's `disassemble`, or a Mac's
// otool.
#ifndef DISASSEMBLY_H
#define DISASSEMBLY_H

#include "base/base.h"

bool is_disassembly(const struct strings *lines);
// Adds the line as assembly, without a line end. Headings and lines of source add nothing.
void add_disassembled(struct text *assembly, const char *line);

#endif
