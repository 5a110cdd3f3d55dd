// The assembly parser, the loop finder and the region reader: known listings, then damaged ones.
#include "../unit/check.h"
#include "asm/annotate.h"
#include "cli/model/dialects.h"
#include "cli/model/mca_input.h"

static size_t check_expectations(const char *text, enum isa isa) {
    struct listing listing = listing_parse(text);
    CHECK(listing.isa == isa);
    const struct functions functions = find_functions(&listing);
    size_t checked = 0;
    for (const struct function *one = functions.items; one < functions.items + functions.count;
         one++) {
        const char *const wanted = after(listing.items[one->range.first + 1].name, "expect ");
        if (!wanted)
            continue;
        const struct hot_loop loop = find_hot_loop(&listing, one->range, 8);
        char *const got =
            loop.why_none ? copy_string(loop.why_none) : format_string("%zu", loop.elements);
        printf("%s: %s\n", one->label, got);
        fflush(stdout);
        CHECK(loop.why_none ? strstr(got, wanted) != NULL : same(got, wanted));
        free(got);
        checked++;
    }
    free(functions.items);
    listing_free(&listing);
    return checked;
}

// Returns the instructions in the whole text.
static size_t check_regions(const char *text) {
    struct listing listing = listing_parse(text);
    struct regions regions = find_regions(&listing);
    for (const struct region *one = regions.items; one && one < regions.items + regions.count;
         one++)
        CHECK(one->range.first <= one->range.end && one->range.end <= listing.count);
    struct mca_input input = mca_input_for(&listing, regions.items, regions.count);
    struct strings lines = split_lines(input.text);
    CHECK(lines.count == input.lines.count);
    const size_t instructions = count_instructions(&listing, (struct range){0, listing.count});
    strings_free(&lines);
    mca_input_free(&input);
    regions_free(&regions);
    listing_free(&listing);
    return instructions;
}

// Returns the text joined with a copy of itself and marked. Marking sound text loses nothing.
static char *mark_twice(const char *text, bool sound) {
    struct strings parts = {0};
    strings_add(&parts, text);
    strings_add(&parts, text);
    char *const marked = annotate(&parts, "a compiler");
    const size_t before = check_regions(text), after = check_regions(marked);
    CHECK(!sound || after == 2 * before);
    strings_free(&parts);
    return marked;
}

// Whatever the dialect, each line keeps its number.
static void check_dialect(const char *text) {
    char *const plain = plain_assembly(text);
    struct strings before = split_lines(text), after = split_lines(plain);
    CHECK(before.count == after.count);
    check_regions(plain);
    strings_free(&before);
    strings_free(&after);
    free(plain);
}

int main(void) {
    char *const x86 = fixture("loops-x86_64.s"), *const arm = fixture("loops-aarch64.s");
    CHECK(check_expectations(x86, ISA_X86_64) == 20);
    CHECK(check_expectations(arm, ISA_AARCH64) == 7);

    char *const seeds[] = {x86, arm, mark_twice(x86, true), mark_twice(arm, true)};
    CHECK(strstr(seeds[2], "jne     .L1\n") && strstr(seeds[2], "jne     .L1_2_\n"));
    CHECK(strstr(after(seeds[2], ".L1_2_:"), "\"not # a comment; nor \\\"a .L1 statement\""));
    struct strings dialects = list_folder("tests/fixtures/dialects");
    CHECK(dialects.count >= 10);
    for (size_t i = 0; i < dialects.count; i++) {
        char *const name = format_string("dialects/%s", dialects.items[i]), *const text =
                                                                                fixture(name);
        for (int round = 0; round < 60; round++) {
            char *const damaged = mutate(text);
            check_dialect(damaged);
            free(damaged);
        }
        free(text);
        free(name);
    }
    strings_free(&dialects);
    check_regions("f:\n addq $8,%rax\n ret"); // It ends with an instruction that has no operand.
    for (int i = 0; i < 150; i++) {
        char *const damaged = mutate(ANY(seeds));
        free(mark_twice(damaged, false));
        free(damaged);
    }
    for (size_t i = 0; i < COUNT_OF(seeds); i++)
        free(seeds[i]);
    return 0;
}
