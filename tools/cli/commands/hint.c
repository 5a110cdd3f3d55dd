// tools/lab hint: one more hint each time.
#include "cli/commands/commands.h"
#include "cli/note/progress.h"
#include "common/files.h"
#include "common/table.h"

// A hint is a paragraph of expected/NN/FILE.
static struct strings read_hints(const struct lab_folder *lab, const char *file) {
    const char *const text = read_text(expected_path(lab, file), NULL);
    const struct strings lines = split_lines(text ? text : "");
    struct strings hints = {0};
    struct text hint = {0};
    for (size_t i = 0; i <= lines.count; i++) {
        if (i < lines.count && *skip_spaces(lines.items[i]))
            text_printf(&hint, "%s\n", lines.items[i]);
        else if (hint.length > 0)
            strings_keep(&hints, text_take(&hint));
    }
    if (hints.count == 0)
        fail(STATUS_FAILED, "lab %s has no hints; its lesson is labs/%s/README.md", lab->number,
             lab->name);
    return hints;
}

// The count lives in bin/, so it is never handed in, and `make clean` starts the hints again.
static size_t count_one_more(const struct lab_folder *lab, const char *file, size_t most) {
    const char *const path = format_string("%s/bin/.%s-%s", course_root(), file, lab->number);
    const char *const before = read_text(path, NULL);
    const size_t seen = before ? strtoul(before, NULL, 10) : 0;
    const size_t count = seen < most ? seen + 1 : most;
    const char *const now = format_string("%zu\n", count), *error;
    if (!replace_file(path, now, strlen(now), &error))
        complain("cannot remember this hint in bin/: %s; expected/%s/%s has them all", error,
                 lab->number, file);
    return count;
}

enum status run_hint(char *const *arguments) {
    bool challenge = false;
    const struct flag flags[] = {
        {"--challenge", NULL, "for the lab's challenge, and not its exercise", .given = &challenge},
        {0}};
    const struct syntax syntax = {
        .command = "tools/lab hint",
        .words = "[NN]",
        .most_words = 1,
        .about = "Gives one more hint each time, for your current lab or for lab NN.",
        .flags = flags,
        .example = "03"};
    const struct lab_folder lab = chosen_lab(parse_arguments(arguments, &syntax).word);
    if (challenge)
        require_challenge(&lab);
    const char *const file = challenge ? "challenge-hints" : "hints";
    const struct strings hints = read_hints(&lab, file);
    const size_t count = count_one_more(&lab, file, hints.count);
    for (size_t i = 0; i < count; i++) {
        print_wrapped(stdout, format_string("hint %zu of %zu: ", i + 1, hints.count),
                      hints.items[i]);
        printf("\n");
    }
    if (count < hints.count)
        printf("`tools/lab hint %s%s` gives one more.\n", lab.number,
               challenge ? " --challenge" : "");
    else
        printf("That is every hint for lab %s%s.\n", lab.number, challenge ? "'s challenge" : "");
    return STATUS_OK;
}
