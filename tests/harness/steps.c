// The reader of staircases, on a recorded sweep of a core with 32 KiB of L1 and 512 KiB of L2.
#include "../unit/check.h"
#include "harness/kit/kits.h"

const struct lab lab = {0}; // The code under test shares its file with code that needs one.

enum { COSTS = 30, MOST = 5 };

static void load(struct lab_cost costs[COSTS]) {
    char *const text = fixture("ladder.txt"), *at = text;
    for (size_t i = 0; i < COSTS; i++) {
        costs[i].swept = strtod(at, &at);
        costs[i].cycles = strtod(at, &at);
    }
}

static void check_caches(const struct lab_cost costs[COSTS]) {
    struct level levels[MOST];
    const size_t count = find_levels(costs, COSTS, 0.6, levels, MOST);
    CHECK(count >= 3 && isnan(levels[count - 1].last_swept));
    CHECK(near(levels[0].cycles, 4, 0.05) && near(levels[1].cycles, 12, 0.05));
    CHECK(near(levels[0].last_swept, 32 << 10, 0.26) &&
          near(levels[1].last_swept, 512 << 10, 0.26));
}

// A guest with 1 MiB of L2, and too little of L3 for a level.
static void check_without_l3(void) {
    const struct lab_cost costs[] = {
        {128, 14},   {192, 14},   {256, 14},   {512, 18},   {768, 22},    {1024, 31},  {1536, 41},
        {2048, 170}, {3072, 190}, {4096, 390}, {8192, 500}, {12288, 520}, {16384, 560}};
    struct level levels[MOST];
    CHECK(find_levels(costs, COUNT_OF(costs), 0.6, levels, MOST) == 2 &&
          levels[0].last_swept == 1024);
}

int main(void) {
    check_without_l3();
    struct lab_cost costs[COSTS];
    load(costs);
    check_caches(costs);
    for (size_t disturbed = 0; disturbed < 15; disturbed++) {
        load(costs);
        costs[disturbed].cycles *= 3;
        check_caches(costs);
    }

    struct level levels[MOST];
    load(costs);
    CHECK(find_levels(costs, 6, 0.6, levels, MOST) == 1 && isnan(levels[0].last_swept));
    CHECK(find_levels(costs, 0, 0.6, levels, MOST) == 0);
    for (int round = 0; round < 2000; round++) {
        const size_t count = below(COSTS + 1), most = 1 + below(MOST);
        for (size_t i = 0; i < count; i++)
            costs[i].cycles = exp2((double)i / (double)(1 + below(6)) + (double)below(100) / 100);
        const size_t found = find_levels(costs, count, 0.6, levels, most);
        CHECK(found <= most);
        for (size_t i = 1; i < found; i++)
            CHECK(levels[i].cycles > levels[i - 1].cycles &&
                  levels[i - 1].last_swept >= costs[0].swept);
    }
    return 0;
}
