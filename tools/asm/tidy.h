// Removes what only debuggers need from a compiler's listing, and lets several share one file.
#ifndef TIDY_H
#define TIDY_H

#include "asm/listing.h"

// Whether the statement switches section; if so, its operands or its name name the new one.
bool switches_section(const struct statement *statement);

// Drops comments, debugging sections and line numbers, unwinding notes and unused local labels.
void drop_clutter(struct listing *listing);

// Renames the private symbols of each listing that another listing also has.
void separate_symbols(struct listing *listings, size_t count);

// The joined listing is one file, so only the lab's descriptor need be seen from outside it. This
// makes every other symbol private, and a helper may then share its name with one of the harness's.
#define DESCRIPTOR_NAMES "lab lab_wide lab_plain"
void hide_symbols(struct listing *listing);

#endif
