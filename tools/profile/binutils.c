#include "profile/binutils.h"

#include "base/process.h"
#include "profile/program.h"

#include <inttypes.h>

// From the lines "LOAD off 0x1000 vaddr 0x401000 ..." and "filesz 0x245 ... flags r-x".
static uint64_t bias_of(const char *file) {
    struct finished headers = run_program((const char *[]){"objdump", "-p", file, NULL}, "");
    uint64_t bias = 0;
    for (const char *at = headers.out; (at = after(at, " LOAD off"));) {
        const char *const address = after(at, "vaddr"), *const rights = after(at, "flags");
        if (address && rights && strlen(rights) > 2 && rights[2] == 'x') {
            bias = strtoull(address, NULL, 16) - strtoull(at, NULL, 16);
            break;
        }
    }
    finished_free(&headers);
    return bias;
}

// Ends the text at the first label past `address`, such as "0000000000001230 <next>:".
static void cut_after_function(char *text, uint64_t address) {
    for (char *line = text, *end; (line = strstr(line, "\n\n")); line++)
        if (strtoull(line, &end, 16) > address && starts_with(end, " <")) {
            *line = '\0';
            return;
        }
}

// Started in the middle of an x86 instruction, objdump finds its step again within a few.
struct code disassemble(const struct function *function, char **command) {
    enum { REACH = 8192 };
    if (*function->file != '/')
        return (struct code){0};
    struct spot place = {0};
    for (size_t i = 0; i < function->spots.count; i++)
        if (function->spots.items[i].samples > place.samples)
            place = function->spots.items[i];
    const uint64_t bias = bias_of(function->file), start = place.address - function->start > REACH
                                                               ? place.address - REACH
                                                               : function->start;
    char *const from = format_string("--start-address=0x%" PRIx64, start + bias),
                *const to =
                    format_string("--stop-address=0x%" PRIx64, place.address + REACH + bias);
    struct finished run = run_program(
        (const char *[]){"objdump", "-d", "--no-show-raw-insn", from, to, function->file, NULL},
        "");
    if (function->named)
        cut_after_function(run.out, place.address + bias);
    struct code code = code_read(run.out);
    code.bias = bias;
    for (size_t i = 0; i < function->spots.count; i++) {
        const size_t at = code_find(&code, function->spots.items[i].address + bias);
        if (at < code.count)
            code.items[at].samples += function->spots.items[i].samples;
    }
    if (code.count > 0) {
        char *const file = shell_word(function->file);
        *command = format_string("objdump -d %s --stop-address=0x%" PRIx64 " %s", from,
                                 code.items[code.count - 1].address + 1, file);
        free(file);
    }
    finished_free(&run);
    free(from);
    free(to);
    return code;
}

static void add_line(struct source_lines *lines, const char *place, double samples) {
    const char *const colon = strrchr(place, ':');
    const long number = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (number <= 0)
        return;
    char *const file = copy_span(place, (size_t)(colon - place));
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].number == number && same(lines->items[i].file, file)) {
            lines->items[i].samples += samples;
            free(file);
            return;
        }
    APPEND(struct source_line, lines, (struct source_line){file, number, samples});
}

static bool is_library_source(const char *place) {
    return starts_with(place, "/usr/include/") || starts_with(place, "/usr/lib/") ||
           starts_with(place, "/rustc/") || strstr(place, "/include/c++/");
}

// For each address addr2line prints it, its line, and then the line that each inlined call was made
// from. The innermost one in the user's own files is the one to change.
static void add_lines_of(struct source_lines *lines, const struct profile *profile,
                         const char *file) {
    const uint64_t bias = bias_of(file);
    struct text addresses = {0};
    struct {
        double *items;
        size_t count, capacity;
    } samples = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *const function = &profile->functions.items[i];
        if (function->samples < 0.01 * profile->samples || !same(function->file, file))
            continue;
        for (size_t j = 0; j < function->spots.count; j++) {
            // A sample lands just after the instruction that was slow, so we ask for the byte
            // before.
            const uint64_t address = function->spots.items[j].address;
            const bool late = address > function->start;
            text_printf(&addresses, "%" PRIx64 "\n", address + bias - late);
            APPEND(double, &samples, function->spots.items[j].samples);
        }
    }
    char *const input = text_take(&addresses);
    struct finished run =
        run_program((const char *[]){"addr2line", "-a", "-i", "-e", file, NULL}, input);
    struct strings said = split_lines(run.out);
    for (size_t at = 0, spot = 0; at + 1 < said.count && spot < samples.count; spot++) {
        const char *chosen = said.items[++at];
        for (; at < said.count && !starts_with(said.items[at], "0x"); at++)
            if (is_library_source(chosen) && !is_library_source(said.items[at]))
                chosen = said.items[at];
        add_line(lines, chosen, samples.items[spot]);
    }
    strings_free(&said);
    finished_free(&run);
    free(input);
    free(samples.items);
}

static int hotter_first(const void *left, const void *right) {
    const struct source_line *const a = left, *const b = right;
    return (a->samples < b->samples) - (a->samples > b->samples);
}

// The system's libraries are left out: their lines are slow to find, and not the user's to change.
struct source_lines hottest_lines(const struct profile *profile) {
    struct source_lines lines = {0};
    struct strings files = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *const function = &profile->functions.items[i];
        if (function->samples >= 0.01 * profile->samples && !is_library(function) &&
            !strings_has(&files, function->file)) {
            strings_add(&files, function->file);
            add_lines_of(&lines, profile, function->file);
        }
    }
    strings_free(&files);
    if (lines.count > 0)
        qsort(lines.items, lines.count, sizeof *lines.items, hotter_first);
    return lines;
}

void source_lines_free(struct source_lines *lines) {
    for (size_t i = 0; i < lines->count; i++)
        free(lines->items[i].file);
    free(lines->items);
    *lines = (struct source_lines){0};
}
