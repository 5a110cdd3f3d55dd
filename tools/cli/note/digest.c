#include "cli/note/digest.h"

#include "base/files.h"
#include "cli/note/letters.h"

#include <inttypes.h>

// Only ASCII counts, as an editor may save the other letters of a comment in another encoding.
static uint32_t digest_of(const char *text) {
    uint64_t hash = HASH_START;
    for (; *text; text++)
        if (*text > ' ' && *text <= '~')
            hash = HASH_STEP(hash, *text);
    return (uint32_t)(hash ^ hash >> 32);
}

static bool decides(const char *name, enum task task) {
    const bool of_challenge = starts_with(name, "challenge");
    if (strpbrk(name, " ,")) // The build leaves such a file out.
        return false;
    if (ends_with(name, ".c"))
        return of_challenge == (task == TASK_CHALLENGE);
    return same(name, "build.sh") ||
           (ends_with(name, ".h") && (!of_challenge || task == TASK_CHALLENGE));
}

// Frees `path`.
static void add_file(struct text *list, char *path) {
    char *const text = read_text(path, NULL);
    if (text)
        text_printf(list, "%s%s %08" PRIx32, list->length ? ", " : "", base_name(path),
                    digest_of(text));
    free(text);
    free(path);
}

char *digest_files(const struct lab_folder *lab, enum task task) {
    char *const folder = lab_path(lab, "");
    struct strings names = list_folder(folder);
    struct text list = {0};
    for (size_t i = 0; i < names.count; i++)
        if (decides(names.items[i], task))
            add_file(&list, lab_path(lab, names.items[i]));
    add_file(&list, expected_path(lab, "claims"));
    strings_free(&names);
    free(folder);
    return text_take(&list);
}

// The list's words are a name and a digest in turn. It may have been through a Markdown editor.
static bool lists(const struct strings *words, const char *name, uint32_t digest) {
    for (size_t i = 0; i + 1 < words->count; i += 2)
        if (strtoul(words->items[i + 1], NULL, 16) == digest && same_letters(words->items[i], name))
            return true;
    return false;
}

char *digest_changes(const char *recorded, const char *ours, enum task task) {
    struct strings then = split_words(recorded), now = split_words(ours);
    char *const own = format_string("%s.c", task_name(task));
    struct text names = {0};
    for (size_t i = 0; i + 1 < now.count; i += 2)
        if (!same(now.items[i], own) &&
            !lists(&then, now.items[i], (uint32_t)strtoul(now.items[i + 1], NULL, 16)))
            text_printf(&names, "%s%s", names.length ? ", " : "", now.items[i]);
    free(own);
    strings_free(&then);
    strings_free(&now);
    return names.chars;
}

bool digest_matches(const char *recorded, const char *name, const char *text) {
    struct strings words = split_words(recorded);
    const bool matches = lists(&words, name, digest_of(text));
    strings_free(&words);
    return matches;
}
