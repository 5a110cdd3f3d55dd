// What one iteration of a loop does, and how many elements it takes. Only the assembly can say, as
// the compiler may have unrolled or vectorised the source.
#ifndef STRIDE_H
#define STRIDE_H

#include "asm/graph.h"

// In place of an element's bytes: nothing is known of it, or it is one multiply of floats. lab.h
// has the same two values.
#define ELEMENT_UNKNOWN ((size_t)-1)
#define ELEMENT_MULTIPLY ((size_t)-2)

// Loads and stores count only when they walk an array.
enum work {
    WORK_LOADS = 1 << 0,
    WORK_STORES = 1 << 1,
    WORK_MULTIPLIES = 1 << 2,
    WORK_DIVIDES = 1 << 3,
    WORK_CALLS = 1 << 4
};

struct stride {
    bool walks_array;
    size_t width;    // Compares the loops of one function: bytes, counts or multiplies.
    size_t elements; // 0 when the instructions do not tell.
    size_t accesses; // That walk an array.
    unsigned work;   // Each enum work that it does, joined with |.
    bool vectors;
    bool only_fills; // It does no more than store and count, as a loop that clears an array does.
};

// `loop` is an innermost one.
struct stride find_stride(const struct graph *graph, size_t loop, size_t element_bytes);

#endif
