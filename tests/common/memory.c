// Arenas: a release frees its own blocks and no others, however they have grown. ASan sees the
// rest.
#include "../unit/check.h"

#include <sanitizer/asan_interface.h>

static void check_release(void) {
    struct strings kept = {0};
    strings_add(&kept, "before");
    struct arena outer = {0}, inner = {0};
    arena_enter(&outer);
    struct text grown = {0};
    text_printf(&grown, "outer");
    for (size_t pass = 0; pass < 100; pass++) {
        arena_enter(&inner);
        struct strings words = {0};
        for (size_t i = 1 + below(50); i > 0; i--) {
            strings_keep(&words, format_string("%*s", (int)below(999), "inner"));
            text_printf(&grown, ".");
            strings_keep(&kept, NULL);
        }
        arena_release(&inner);
        CHECK(__asan_address_is_poisoned(words.items) && !inner.blocks);
        CHECK(starts_with(grown.chars, "outer.") && strlen(grown.chars) == grown.length);
    }
    arena_leave(&outer);
    strings_add(&kept, grown.chars);
    arena_release(&outer);
    CHECK(__asan_address_is_poisoned(grown.chars));
    CHECK(same(kept.items[0], "before") && starts_with(kept.items[kept.count - 1], "outer."));
}

int main(void) {
    check_release();
    CHECK((uintptr_t)NEW(char, 1) % _Alignof(max_align_t) == 0);
    return 0;
}
