// Ties instructions to the lines of C that they came from, by the .file and .loc directives that a
// compiler writes with -g or -g1.
#ifndef SOURCES_H
#define SOURCES_H

#include "asm/listing.h"

// In a comment on a loop's first line, or alone on the line above, it names the hot loop. Being a
// comment, it cannot change the code, as a marker written with asm() does.
#define HOT_LOOP_COMMENT "LAB_HOT_LOOP"

// Reads the source files, and sets each instruction's `source` and `named_hot`.
void attach_sources(struct listing *listing);

#endif
