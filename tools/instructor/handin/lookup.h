// A hash table that answers "who has this?": which students have a name, a login or a phrase.
// The caller turns the thing into a hash, and numbers its holders. A zeroed table is empty.
#ifndef LOOKUP_H
#define LOOKUP_H

#include "common/common.h"

#define NOBODY SIZE_MAX

struct hashes {
    uint64_t *items;
    size_t count, capacity;
};

enum { HOLDERS_KEPT = 4 };

struct holders {
    uint64_t hash;
    uint32_t count;                       // Of all who have it.
    uint32_t latest, first[HOLDERS_KEPT]; // The last to be added, and the first four.
};

struct lookup {
    struct holders *slots;
    size_t used, size;
};

// Makes room for that many hashes at once, which is quicker than growing.
void lookup_reserve(struct lookup *lookup, size_t hashes);
// Add all of one holder's hashes before the next holder's. The hash 0 is never kept.
void lookup_add(struct lookup *lookup, uint64_t hash, size_t holder);
// The count is 0 for a hash that nobody has.
const struct holders *lookup_holders(const struct lookup *lookup, uint64_t hash);
// NOBODY unless exactly one has it.
size_t lookup_only(const struct lookup *lookup, uint64_t hash);
// A holder other than `self`, or NOBODY.
size_t lookup_other(const struct lookup *lookup, uint64_t hash, size_t self);

#endif
