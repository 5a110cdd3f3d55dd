// Rings of pointers, for labs that time one load after another.
#include "common/common.h"
#include "harness/lab.h"

// Putting each link after a random earlier one makes every order of the ring equally likely.
void lab_ring(union lab_array array, size_t count, size_t (*place)(size_t i)) {
    uint64_t state = count;
    for (size_t i = 0; i < count; i++) {
        struct lab_link *const link = (struct lab_link *)&array.bytes[place(i)];
        struct lab_link *const before =
            (struct lab_link *)&array.bytes[place(lab_random(&state, i))];
        link->next = i > 0 ? before->next : link;
        before->next = link;
    }
}

uint64_t lab_chase_expect(const unsigned char *start, size_t steps, size_t count) {
    const struct lab_link *at = (const struct lab_link *)start;
    for (size_t step = 0; step < steps % count; step++)
        at = at->next;
    return (uintptr_t)at - (uintptr_t)start;
}
