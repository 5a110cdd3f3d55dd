// Where control goes after a statement, and so where each function begins and ends.
#ifndef FLOW_H
#define FLOW_H

#include "asm/listing.h"

#define NOWHERE SIZE_MAX

// A branch is conditional, and a jump is not.
enum flow { FLOW_ONWARD, FLOW_CALL, FLOW_BRANCH, FLOW_JUMP, FLOW_RETURN };
enum flow flow_of(const struct statement *statement, enum isa isa);

// The operand of a call, branch or jump that says where to. It points into the statement.
const char *destination_of(const struct statement *statement, enum isa isa);
// Whether that is a register or a place in memory, as in a `switch` or a call through a pointer.
bool is_indirect(const struct statement *statement, enum isa isa);

// For each statement of `range`, the label in `range` that it branches or jumps to, or NOWHERE.
// Both count from the start of the range. The caller frees the array.
size_t *find_targets(const struct listing *listing, struct range range);

struct function {
    const char *label; // Points into the listing. Empty for the code before the first label.
    struct range range;
};

struct functions {
    struct function *items;
    size_t count, capacity;
};

// Those that have instructions, in order. The caller frees the items.
struct functions find_functions(const struct listing *listing);

#endif
