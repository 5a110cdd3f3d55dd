#include "harness/count/known_loop.h"

// Links are 128 bytes apart, so each has a line of its own on any CPU.
struct known_link {
    struct known_link *next;
    uint64_t loaded, stored, padding[13];
};

static struct known_link *links;

// The order has no stride that a prefetcher could follow, and visits every link: a step of
// 5i + 1 modulo a power of two comes back to 0 only after all the other numbers.
void known_loop_prepare(bool random) {
    static unsigned short state[3];
    if (!links)
        links = NEW(struct known_link, KNOWN_ITERATIONS);
    for (size_t i = 0; i < KNOWN_ITERATIONS; i++) {
        links[i].next = &links[(5 * i + 1) % KNOWN_ITERATIONS];
        links[i].loaded = random ? erand48(state) < 0.5 : 0;
    }
}

// In assembly, so that no compiler or flag can change its instructions, seven while the bits are 0.
void known_loop_run(void) {
    struct known_link *at = links;
    uint64_t left = KNOWN_ITERATIONS, value;
#if defined(__x86_64__)
    __asm__ volatile("9:\n"
                     "mov {8(%0), %2|%2, [%0 + 8]}\n"
                     "mov {%2, 16(%0)|[%0 + 16], %2}\n"
                     "mov {(%0), %0|%0, [%0]}\n"
                     "test %2, %2\n"
                     "jz 2f\n"
                     "nop\n"
                     "2: dec %1\n"
                     "jnz 9b"
#else
    __asm__ volatile("9:\n"
                     "ldr %2, [%0, #8]\n"
                     "str %2, [%0, #16]\n"
                     "ldr %0, [%0]\n"
                     "cmp %2, #0\n"
                     "b.eq 2f\n"
                     "nop\n"
                     "2: subs %1, %1, #1\n"
                     "b.ne 9b"
#endif
                     : "+r"(at), "+r"(left), "=&r"(value)
                     :
                     : "cc", "memory");
}

bool known_loop_allows(enum metric event, double count) {
    // For one iteration. Reading the counters adds a few hundred instructions, well within 10%.
    static const struct {
        double least, most;
    } allowed[METRIC_COUNT] = {
        [METRIC_INSTRUCTIONS] = {6.3, 7.7},
        [METRIC_LOADS] = {1.8, 2.2},
        [METRIC_STORES] = {0.9, 1.1},
        // One line is missed. Some cores count both loads from it, or its neighbour's prefetch.
        [METRIC_L1D_MISSES] = {0.5, 2.5},
        [METRIC_LLC_MISSES] = {0, 2.5}, // The lines may be in any cache below L1, or in none.
        [METRIC_BRANCH_MISSES] = {0.3, 0.7},
    };
    const double each = count / KNOWN_ITERATIONS;
    return each >= allowed[event].least && each <= allowed[event].most;
}
