// The reader of callgrind's output, and the cache geometries that are given to it.
#include "../unit/check.h"
#include "harness/count/simulate.h"

const struct lab lab = {0}; // The code under test shares its file with code that needs one.

static bool valgrind_takes(struct cache cache) {
    const size_t line = (size_t)cache.line, set = line * (size_t)cache.ways,
                 bytes = (size_t)cache.bytes;
    return line >= 32 && !(line & (line - 1)) && bytes > line && set > 0 && bytes % set == 0 &&
           !(bytes / set & (bytes / set - 1));
}

static void geometries_are_taken_or_mended(void) {
    const struct cache asked = {(double)((1 + below(48)) << (6 + below(13))),
                                (double)(1 + below(20)),
                                (double)(below(4) ? (size_t)8 << below(10) : 1 + below(200))};
    char *const typed = format_string("%.0f, %.0f,%.0f", asked.bytes, asked.ways, asked.line);
    struct cache read;
    const char *error = NULL;
    const bool taken = geometry_parse(typed, &read, &error);
    CHECK(taken == valgrind_takes(asked) && taken == !error);
    CHECK(read.bytes == asked.bytes && read.ways == asked.ways && read.line == asked.line);
    const struct cache mended = geometry_nearest(asked);
    CHECK(valgrind_takes(mended));
    CHECK(!taken || (mended.bytes == asked.bytes && mended.ways == asked.ways));
    CHECK(!geometry_parse(mutate(typed), &read, &error) || valgrind_takes(read));
}

int main(void) {
    // 30 MiB in 20 ways has 24,576 sets.
    const struct cache xeon = geometry_nearest((struct cache){30 << 20, 20, 64});
    CHECK(xeon.bytes == 30 << 20 && xeon.ways == 30);
    for (int i = 0; i < 5000; i++)
        geometries_are_taken_or_mended();

    char *const text = fixture("callgrind-3.19.txt");
    struct dump dumps[3], again[3];
    CHECK(callgrind_read(text, dumps, 3) == 3);
    CHECK(near(dumps[1].counts[METRIC_L1D_MISSES], 8192, 0.002));
    CHECK(near(dumps[2].counts[METRIC_L1D_MISSES], 512, 0.02));
    CHECK(near(dumps[2].counts[METRIC_LOADS], 8192, 0.002) && dumps[2].counts[METRIC_STORES] < 9);
    struct arena arena = {0};
    for (size_t cut = 0; cut < strlen(text); cut++) {
        arena_enter(&arena);
        const size_t count = callgrind_read(copy_span(text, cut), again, 3);
        arena_release(&arena);
        for (size_t i = 0; i < count * METRIC_COUNT; i++)
            CHECK(again[i / METRIC_COUNT].counts[i % METRIC_COUNT] ==
                  dumps[i / METRIC_COUNT].counts[i % METRIC_COUNT]);
    }
    for (int i = 0; i < 1000; i++) {
        char *const damaged = mutate(text);
        for (size_t count = callgrind_read(damaged, again, 3); count > 0; count--)
            CHECK(again[count - 1].counts[METRIC_LOADS] >= 0);
    }
    return 0;
}
