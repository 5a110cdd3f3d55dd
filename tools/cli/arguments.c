#include "cli/arguments.h"

static bool take_toggle(struct flags *flags, const struct toggle *toggles) {
    for (; toggles && toggles->name; toggles++)
        if (take_flag(flags, toggles->name))
            return *toggles->given = true;
    return false;
}

bool read_arguments(struct flags flags, const char *help, const char **typed,
                    const struct toggle *toggles) {
    const char *word = NULL;
    while (*flags.next) {
        if (take_help(&flags)) {
            fputs(help, stdout);
            return false;
        }
        if (!take_toggle(&flags, toggles) && (!typed || word || !take_word(&flags, &word)))
            fail(STATUS_USAGE, "unexpected '%s'; %.*s", *flags.next, (int)strcspn(help, "\n"),
                 help);
    }
    if (typed)
        *typed = word;
    return true;
}
