// Finds a function's hot loop: the innermost loop in which its time goes.
//
// llvm-mca models a run of instructions that repeats, and calls it a region. To find the region:
//
//   graph.h    finds every loop, from the function's branches;
//   rivals.h   chooses among the innermost ones, or declines to;
//   stride.h   counts the elements that one iteration takes, by running it on a make-believe CPU.
//
//     const struct hot_loop loop = find_hot_loop(&listing, function.range, sizeof(uint64_t));
//     if (!loop.why_none) ... statements loop.range.first to loop.range.end take loop.elements
//
// Where it is not sure, it gives no loop, or no count, and says why. An author can then name the
// loop in a comment (sources.h).
#ifndef LOOPS_H
#define LOOPS_H

#include "asm/stride.h"

struct hot_loop {
    const char *why_none; // NULL when there is one.
    struct range range;   // From its first label to its last jump.
    size_t elements;      // Per iteration; 0 when the instructions do not tell.
    size_t rivals;        // The function's other innermost loops.
    size_t aside;         // Its instructions that the compiler moved out of `range` as rare.
};

extern const char why_no_loop[]; // The `why_none` of a function that has no loop at all.

// `element_bytes` is the lab's, or ELEMENT_UNKNOWN.
struct hot_loop find_hot_loop(const struct listing *listing, struct range function,
                              size_t element_bytes);

#endif
