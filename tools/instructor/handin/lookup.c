// Open addressing: a hash goes in the first free slot from its own, in a table at most 3/4 full.
#include "instructor/handin/lookup.h"

static struct holders *slot_for(const struct lookup *lookup, uint64_t hash) {
    size_t at = (size_t)(hash * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (lookup->size - 1);
    while (lookup->slots[at].hash && lookup->slots[at].hash != hash)
        at = (at + 1) & (lookup->size - 1);
    return &lookup->slots[at];
}

void lookup_reserve(struct lookup *lookup, size_t hashes) {
    if (4 * hashes < 3 * lookup->size)
        return;
    const struct lookup old = *lookup;
    for (lookup->size = 16; 4 * hashes >= 3 * lookup->size;)
        lookup->size *= 2;
    lookup->slots = NEW(struct holders, lookup->size);
    for (size_t i = 0; i < old.size; i++)
        if (old.slots[i].hash)
            *slot_for(lookup, old.slots[i].hash) = old.slots[i];
}

void lookup_add(struct lookup *lookup, uint64_t hash, size_t holder) {
    lookup_reserve(lookup, lookup->used + 1);
    struct holders *const slot = slot_for(lookup, hash);
    if (!hash || (slot->count > 0 && slot->latest == holder))
        return;
    lookup->used += slot->count == 0;
    slot->hash = hash;
    slot->latest = (uint32_t)holder;
    if (slot->count < HOLDERS_KEPT)
        slot->first[slot->count] = (uint32_t)holder;
    slot->count++;
}

const struct holders *lookup_holders(const struct lookup *lookup, uint64_t hash) {
    static const struct holders none;
    return lookup->size > 0 ? slot_for(lookup, hash) : &none;
}

size_t lookup_only(const struct lookup *lookup, uint64_t hash) {
    const struct holders *const holders = lookup_holders(lookup, hash);
    return holders->count == 1 ? holders->first[0] : NOBODY;
}

size_t lookup_other(const struct lookup *lookup, uint64_t hash, size_t self) {
    const struct holders *const holders = lookup_holders(lookup, hash);
    for (size_t i = 0; i < holders->count && i < HOLDERS_KEPT; i++)
        if (holders->first[i] != self)
            return holders->first[i];
    return NOBODY;
}
