// An arena is a list of blocks from malloc. So a block can grow in place, and the address sanitizer
// sees a stray access to one, or a use after its arena's release.
#include "common/memory.h"

#include "common/error.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// What stands before the caller's bytes.
struct block {
    _Alignas(max_align_t) struct block *next;
    struct block **link; // The pointer that leads here.
};

static struct arena whole_program, *current = &whole_program;

void arena_enter(struct arena *arena) {
    arena->outer = current;
    current = arena;
}

void arena_leave(struct arena *arena) {
    current = arena->outer;
    arena->outer = NULL;
}

void arena_release(struct arena *arena) {
    if (arena->outer)
        arena_leave(arena);
    while (arena->blocks) {
        struct block *const block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

void *reallocate(void *items, size_t count, size_t size) {
    struct block *const old = items ? (struct block *)items - 1 : NULL;
    struct block *const block =
        count < SIZE_MAX / 2 / size ? realloc(old, sizeof *block + count * size) : NULL;
    if (!block)
        fail(STATUS_FAILED, "out of memory; close other programs, or raise `ulimit -v`");
    if (!items)
        *block = (struct block){current->blocks, &current->blocks};
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block + 1;
}

void *allocate(size_t count, size_t size) {
    return memset(reallocate(NULL, count, size), 0, count * size);
}
