// The table of flags: any valid command line, in any order and spelling, gives back what was typed.
#include "common/flags.h"
#include "../unit/check.h"

static void check_one_line(void) {
    static const char *const values[] = {"a", "a=b", "-3", "two words", "-x", "-"};
    static const char *const words[] = {"03", "-5", "-", "a=b", ""};
    struct strings line = {0}, typed_values = {0}, typed_words = {0}, cpus = {0};
    bool typed_csv = false, csv = false;
    for (size_t i = below(8); i > 0; i--) {
        const char *const value = ANY(values), *const word = ANY(words);
        const size_t kind = below(4);
        if (kind == 0)
            strings_add(&line, "--cpu");
        if (kind < 2)
            strings_add(&typed_values, value);
        if (kind == 2)
            strings_add(&typed_words, word);
        typed_csv |= kind == 3;
        strings_add(&line, kind == 0   ? value
                           : kind == 1 ? format_string("--cpu=%s", value)
                           : kind == 2 ? word
                                       : "--csv");
    }
    const bool has_rest = below(2);
    if (has_rest) {
        strings_add(&line, "--");
        strings_add(&line, "--help");
    }
    strings_keep(&line, NULL);

    const char *cpu = NULL;
    const struct flag flags[] = {{"--cpu", "NAME", "", .value = &cpu, .values = &cpus},
                                 {"--csv", NULL, "", .given = &csv},
                                 {0}};
    const struct arguments read = parse_arguments(
        line.items, &(struct syntax){.most_words = 8, .rest = "REST", .flags = flags});
    CHECK(csv == typed_csv && same(strings_join(&cpus, "|"), strings_join(&typed_values, "|")));
    CHECK(cpus.count > 0 ? cpu && same(cpu, cpus.items[cpus.count - 1]) : !cpu);
    CHECK(same(strings_join(&read.words, "|"), strings_join(&typed_words, "|")));
    CHECK(has_rest ? same(read.rest[0], "--help") && !read.rest[1] : !read.rest);
}

int main(void) {
    for (int i = 0; i < 2000; i++)
        check_one_line();
    puts("all were read");
    return 0;
}
