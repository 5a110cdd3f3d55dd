#include "cli/probe/experiments.h"

#include "common/gauge.h"
#include "common/machine.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    KIB = 1024,
    MIB = KIB * KIB,
    LARGEST_RING = 48 * MIB, // Three times the largest L2 in use.
    MEMORY_RING_BYTES = 256 * MIB,
    MOST_PAGES = 320, // Their lines must fit the smallest L1, which has 512.
    // Odd, to spread over the TLB's sets, and above 4, as one entry may map 4 adjacent pages.
    PAGES_APART = 5,
    SMALLEST_LINE = 64
};

// From 32 it gives 36, 40, 44 ... 64, 72, 80: the sizes that caches and TLBs come in.
static size_t eighth_more(size_t x) {
    size_t power = 8;
    while (2 * power <= x)
        power *= 2;
    return x + power / 8;
}

static size_t up_to(size_t x, size_t last) {
    return x <= last ? x : 0;
}

size_t next_size(enum experiment experiment, size_t x) {
    if (experiment < EXPERIMENT_NOP_WINDOW)
        return x == 0;
    if (experiment <= EXPERIMENT_MIXED_WINDOW)
        return up_to(x + (x < 384 ? 8 : 16), MOST_FILLERS);
    if (experiment <= EXPERIMENT_STRIDE_64K)
        return up_to(x < 16 ? x + 1 : eighth_more(x), experiment == EXPERIMENT_STRIDE_4K ? 56 : 24);
    if (experiment <= EXPERIMENT_OFFSET_256)
        return up_to(x + (x < 32 ? 4 : 8), 80);
    if (experiment == EXPERIMENT_PAGES)
        return up_to(x < 64 ? x + 8 : eighth_more(x), MOST_PAGES);
    return up_to(x == 0 ? (size_t)8 * KIB : eighth_more(x), LARGEST_RING);
}

// Huge pages keep misses of the TLB out of the caches' figures, where the system gives them.
static unsigned char *map(size_t bytes, bool huge) {
    const size_t boundary = (size_t)2 * MIB;
    unsigned char *const area =
        mmap(NULL, bytes + boundary, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        fail(STATUS_FAILED, "cannot allocate %zu MiB for the probe: %s; close other programs",
             bytes / MIB, strerror(errno));
    unsigned char *const start = area + (boundary - (uintptr_t)area % boundary);
#ifdef MADV_HUGEPAGE
    madvise(start, bytes, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)huge;
#endif
    return start;
}

static struct link *node_at(unsigned char *base, size_t offset) {
    return (struct link *)(void *)(base + offset);
}

static size_t random_below(size_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

// Node i leads to node (a i + 1) mod n. With n a power of 2 and a - 1 a multiple of 4, that visits
// every node, and the ring can be written in order. Node n / 2 is half way round.
static void link_memory_ring(struct testbed *testbed) {
    const size_t nodes = MEMORY_RING_BYTES / SMALLEST_LINE;
    unsigned char *const base = map(MEMORY_RING_BYTES, true);
    for (size_t i = 0; i < nodes; i++)
        node_at(base, i * SMALLEST_LINE)->next =
            node_at(base, (i * 1664525 + 1) % nodes * SMALLEST_LINE);
    testbed->in_memory[0] = node_at(base, 0);
    testbed->in_memory[1] = node_at(base, MEMORY_RING_BYTES / 2);
}

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

struct testbed testbed_make(void) {
    struct testbed testbed = {.line_bytes = SMALLEST_LINE,
                              .rings = map(LARGEST_RING, true),
                              .pages = map(page_bytes() * PAGES_APART * MOST_PAGES, false)};
    if (!(memory_available() < 1.5 * MEMORY_RING_BYTES))
        link_memory_ring(&testbed);
    return testbed;
}

static struct link *ring_node(const struct testbed *testbed, size_t i) {
    const enum experiment experiment = testbed->experiment;
    if (experiment == EXPERIMENT_BYTES)
        return node_at(testbed->rings, i * testbed->line_bytes);
    if (experiment == EXPERIMENT_PAGES) // Each in another set of the cache.
        return node_at(testbed->pages,
                       i * PAGES_APART * page_bytes() + i * SMALLEST_LINE % page_bytes());
    const size_t place = experiment >= EXPERIMENT_OFFSET_32
                             ? i * 4 * KIB + i % 2 * offset_of(experiment)
                             : i * stride_of(experiment);
    return node_at(testbed->rings, testbed->offset + place);
}

// Each new node goes in after one picked at random, so no prefetcher can tell the order.
static void grow_ring(struct testbed *testbed, size_t nodes) {
    if (testbed->nodes == 0) {
        testbed->offset = 512 * random_below(8); // Another set than last time, most likely.
        struct link *const first = ring_node(testbed, testbed->nodes++);
        testbed->at = first->next = first;
    }
    for (; testbed->nodes < nodes; testbed->nodes++) {
        struct link *const added = ring_node(testbed, testbed->nodes), *const before = ring_node(
                                                                           testbed,
                                                                           random_below(
                                                                               testbed->nodes));
        added->next = before->next;
        before->next = added;
    }
}

bool testbed_can_run(const struct testbed *testbed, enum experiment experiment) {
    return testbed->in_memory[0] || experiment < EXPERIMENT_MEMORY ||
           experiment > EXPERIMENT_MIXED_WINDOW;
}

void testbed_set_up(struct testbed *testbed, enum experiment experiment, size_t x) {
    if (experiment != testbed->experiment || x < testbed->x)
        testbed->nodes = 0;
    testbed->experiment = experiment;
    testbed->x = x;
    if (experiment >= EXPERIMENT_STRIDE_4K) {
        grow_ring(testbed, experiment == EXPERIMENT_BYTES ? x / testbed->line_bytes : x);
        testbed_run(testbed, 1 + testbed->nodes / CHASE_LOADS);
    }
}

// Returns `counted`, the instructions of an iteration that use the units in question.
static double independent(enum instruction_kind kind, size_t iterations, int counted) {
    run_independent(kind, iterations);
    return counted;
}

// Returns the operations in one iteration.
static double run_loop(struct testbed *testbed, size_t iterations) {
    const enum experiment experiment = testbed->experiment;
    switch (experiment) {
    case EXPERIMENT_NOPS: return independent(INDEPENDENT_NOPS, iterations, LOOP_INSTRUCTIONS);
    case EXPERIMENT_MIXED: return independent(INDEPENDENT_MIXED, iterations, LOOP_INSTRUCTIONS);
    case EXPERIMENT_ADDS: return independent(INDEPENDENT_ADDS, iterations, LOOP_INSTRUCTIONS);
    case EXPERIMENT_MULTIPLIES:
        return independent(INDEPENDENT_MULTIPLIES, iterations, BODY_INSTRUCTIONS);
    case EXPERIMENT_LOADS: return independent(INDEPENDENT_LOADS, iterations, BODY_INSTRUCTIONS);
    case EXPERIMENT_MULTIPLY_CHAIN:
        gauge_run(GAUGE_MULTIPLIES, iterations * GAUGE_BLOCK);
        return GAUGE_BLOCK;
    case EXPERIMENT_STEADY_BRANCHES:
    case EXPERIMENT_RANDOM_BRANCHES:
        run_branches(experiment == EXPERIMENT_RANDOM_BRANCHES, iterations);
        return BRANCHES;
    case EXPERIMENT_MEMORY:
        for (size_t i = 0; i < 2; i++) // Both move, or one would catch up with the other.
            testbed->in_memory[i] = run_chase(testbed->in_memory[i], iterations);
        return 2 * CHASE_LOADS;
    case EXPERIMENT_NOP_WINDOW:
    case EXPERIMENT_MIXED_WINDOW:
        run_spaced_loads(testbed->in_memory,
                         experiment == EXPERIMENT_NOP_WINDOW ? FILLER_NOPS : FILLER_MIXED,
                         testbed->x, iterations);
        return 1;
    default: testbed->at = run_chase(testbed->at, iterations); return CHASE_LOADS;
    }
}

double testbed_run(struct testbed *testbed, size_t iterations) {
    return run_loop(testbed, iterations) * (double)iterations;
}
