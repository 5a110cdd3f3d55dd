#include "common/flags.h"

#include "common/table.h"

// Such as "--cpu NAME".
static const char *spelling(const struct flag *flag) {
    return flag->placeholder ? format_string("%s %s", flag->name, flag->placeholder) : flag->name;
}

// The parts of the usage line, each of which stays whole when the line is wrapped.
static struct strings synopsis(const struct syntax *syntax) {
    struct strings parts = {0};
    strings_keep(&parts, format_string("usage: %s", syntax->command));
    if (syntax->words)
        strings_add(&parts, syntax->words);
    for (const struct flag *flag = syntax->flags; flag && flag->name; flag++)
        if (flag->about)
            strings_keep(&parts, format_string("[%s]", spelling(flag)));
    if (syntax->rest)
        strings_keep(&parts, format_string("[-- %s]", syntax->rest));
    return parts;
}

static void print_help(const struct syntax *syntax) {
    const struct strings parts = synopsis(syntax);
    int column = printf("%s", parts.items[0]), widest = 0;
    for (size_t i = 1; i < parts.count; i++) {
        if (column + 1 + (int)strlen(parts.items[i]) >= PAGE_WIDTH)
            column = printf("\n          ") - 1;
        column += printf(" %s", parts.items[i]);
    }
    printf("\n\n");
    print_wrapped(stdout, "", syntax->about);
    printf("\n");
    for (const struct flag *flag = syntax->flags; flag && flag->name; flag++)
        if (flag->about && (int)strlen(spelling(flag)) > widest)
            widest = (int)strlen(spelling(flag));
    for (const struct flag *flag = syntax->flags; flag && flag->name; flag++)
        if (flag->about)
            print_wrapped(stdout, format_string("  %-*s  ", widest, spelling(flag)), flag->about);
    if (widest > 0)
        printf("\n");
    if (syntax->more_help)
        syntax->more_help();
    printf("example: %s%s%s\n", syntax->command, syntax->example ? " " : "",
           syntax->example ? syntax->example : "");
}

static const struct flag *find_flag(const struct syntax *syntax, const char *argument) {
    struct strings offered = {0};
    for (const struct flag *flag = syntax->flags; flag && flag->name; flag++) {
        if (same(argument, flag->name) || (flag->placeholder && starts_with(argument, flag->name) &&
                                           argument[strlen(flag->name)] == '='))
            return flag;
        if (flag->about)
            strings_add(&offered, spelling(flag));
    }
    fail(STATUS_USAGE, "unknown flag '%s'; the %s%s%s--help%s", argument,
         offered.count > 0 ? "flags are " : "only flag is ", strings_join(&offered, ", "),
         offered.count > 0 ? " and " : "",
         syntax->rest ? format_string(", and after -- it takes %s", syntax->rest) : "");
}

// Takes the flag at `*at`, and returns its last argument.
static char *const *take(const struct flag *flag, char *const *at) {
    const char *value = "";
    if (flag->placeholder) {
        value = same(*at, flag->name) ? *++at : *at + strlen(flag->name) + 1;
        if (!value || !*value || starts_with(value, "--"))
            fail(STATUS_USAGE, "%s needs a value, as in `%s`", flag->name, spelling(flag));
    }
    if (flag->given)
        *flag->given = true;
    if (flag->value)
        *flag->value = value;
    if (flag->values)
        strings_add(flag->values, value);
    return at;
}

struct arguments parse_arguments(char *const *arguments, const struct syntax *syntax) {
    struct arguments typed = {0};
    for (char *const *at = arguments; *at && !typed.rest; at++) {
        // A negative number is a word, so that it is refused as a number. `-` is stdin.
        const bool is_word = **at != '-' || !(*at)[1] || isdigit((unsigned char)(*at)[1]);
        if (same(*at, "--help") || same(*at, "-h")) {
            print_help(syntax);
            exit((int)finish_output(STATUS_OK));
        } else if (syntax->rest && same(*at, "--")) {
            typed.rest = at + 1;
        } else if (!is_word) {
            at = take(find_flag(syntax, *at), at);
        } else if (syntax->word_starts_rest) {
            typed.rest = at;
        } else if (typed.words.count < syntax->most_words) {
            strings_add(&typed.words, *at);
            typed.word = typed.words.items[0];
        } else {
            const struct strings parts = synopsis(syntax);
            fail(STATUS_USAGE, "unexpected '%s'; %s", *at, strings_join(&parts, " "));
        }
    }
    return typed;
}
