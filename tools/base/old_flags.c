#include "base/base.h"

bool take_flag(struct flags *flags, const char *name) {
    if (!same(*flags->next, name))
        return false;
    flags->next++;
    return true;
}

bool take_help(struct flags *flags) {
    return take_flag(flags, "--help") || take_flag(flags, "-h");
}

bool take_value(struct flags *flags, const char *name, const char *example, const char **value) {
    const char *const argument = *flags->next;
    if (starts_with(argument, name) && argument[strlen(name)] == '=')
        *value = argument + strlen(name) + 1;
    else if (take_flag(flags, name))
        *value = *flags->next;
    else
        return false;
    if (!*value || !**value || starts_with(*value, "--"))
        fail(STATUS_USAGE, "%s needs a value, as in `%s %s`", name, name, example);
    flags->next++;
    return true;
}

bool take_word(struct flags *flags, const char **word) {
    const char *const argument = *flags->next;
    if (argument[0] == '-' && !isdigit((unsigned char)argument[1]))
        return false;
    *word = argument;
    flags->next++;
    return true;
}
