// Memory, which no caller frees. Every block belongs to an *arena*, and an arena's blocks are freed
// together. The first arena lasts as long as the program, which is seldom more than seconds.
//
// A loop whose memory would grow with its input, such as one over a class's notes, has its own:
//
//     struct arena arena = {0};
//     arena_enter(&arena);
//     const struct note note = read_note(path);  // In the new arena.
//     arena_leave(&arena);
//     strings_add(&titles, note.title);          // A copy, in the arena from before.
//     arena_release(&arena);                     // `note` is gone.
//
// A block that grows stays in its own arena. An empty list has no block yet, so add to a list that
// must outlive an arena only after leaving it. Only one thread may allocate.
#ifndef MEMORY_H
#define MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct arena {
    struct block *blocks;
    struct arena *outer; // The one that was in use before, while this one is.
};

// New blocks go in the arena that was entered last, and has not been left.
void arena_enter(struct arena *arena);
void arena_leave(struct arena *arena);
// Frees its blocks, and leaves it if it is in use. It can be entered again.
void arena_release(struct arena *arena);

// NEW gives zeroed items. RESIZE keeps the old items and leaves the added ones unset. Both end the
// program when memory runs out.
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))
#define RESIZE(type, items, count) ((type *)reallocate(items, count, sizeof(type)))
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *items, size_t count, size_t size);

// Adds a value to any struct that has `items`, `count` and `capacity`.
#define APPEND(type, list, ...)                                            \
    do {                                                                   \
        if ((list)->count == (list)->capacity) {                           \
            (list)->capacity = 2 * (list)->capacity + 8;                   \
            (list)->items = RESIZE(type, (list)->items, (list)->capacity); \
        }                                                                  \
        (list)->items[(list)->count] = __VA_ARGS__;                        \
        (list)->count++;                                                   \
    } while (0)

#endif
