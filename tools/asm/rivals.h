// Which of a function's innermost loops takes its time.
//
// Nothing is run, so this is inference, and a wrong answer is worse than none. One loop outweighs
// another only for one of these reasons, tried in order:
//
//   1. The other makes a fixed, small number of iterations, such as 8 or 256, whatever the input.
//   2. The lab says that its hot loops walk an array, and the other walks none.
//   3. It is inside more loops that grow with the input: n * n iterations against n.
//   4. The other only fills memory.
//   5. The other is its remainder: the same work, fewer elements at a time, on what is left over.
//
// The hot loop is the only one that no other outweighs. Two passes over an array are a tie.
#ifndef RIVALS_H
#define RIVALS_H

#include "asm/stride.h"

// `loops` are innermost ones. Returns the hot one, or NOWHERE. When they are `one_in_source`, they
// are the compiler's versions of one loop, and the widest wins a tie.
size_t choose_among_rivals(const struct graph *graph, const size_t *loops, size_t count,
                           size_t element_bytes, bool one_in_source);

#endif
