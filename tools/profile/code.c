#include "profile/code.h"

#include "asm/dialects.h"
#include "common/process.h"
#include "common/stats.h"

#include <inttypes.h>
#include <math.h>

struct code code_read(const char *disassembly) {
    const struct listing listing = listing_parse(assembly_of_disassembly(disassembly));
    const struct graph graph = graph_of_fragment(&listing);
    struct code code = {0};
    size_t *const index = NEW(size_t, listing.count + 1); // The instructions before each statement.
    uint64_t address = 0;
    for (size_t i = 0; i < listing.count; i++) {
        const struct statement *const one = &listing.items[i];
        if (one->kind == STATEMENT_LABEL && starts_with(one->name, ADDRESS_LABEL))
            address = strtoull(one->name + strlen(ADDRESS_LABEL), NULL, 16);
        else if (one->kind == STATEMENT_INSTRUCTION &&
                 (code.count == 0 || address > code.items[code.count - 1].address))
            APPEND(struct instruction, &code,
                   (struct instruction){.address = address,
                                        .name = one->name,
                                        .text = format_string("%s %s", one->name, one->operands),
                                        .effects = effects_of(one, listing.isa),
                                        .target = graph.nodes[i].next[1]});
        index[i + 1] = code.count;
    }
    // The graph counts statements, of which every other one is a label.
    for (size_t i = 0; i < code.count; i++)
        if (code.items[i].target != NOWHERE)
            code.items[i].target = index[code.items[i].target];
    for (size_t i = 0; i < graph.loops.count; i++) {
        const struct range extent = graph.loops.items[i].extent;
        APPEND(struct range, &code.loops, (struct range){index[extent.first], index[extent.end]});
    }
    return code;
}

double samples_in(const struct code *code, struct range range) {
    double samples = 0;
    for (size_t i = range.first; i < range.end; i++)
        samples += code->items[i].samples;
    return samples;
}

// The innermost loop that holds the range, or NULL.
static const struct range *loop_round(const struct code *code, struct range range) {
    for (size_t i = code->loops.count; i-- > 0;)
        if (code->loops.items[i].first <= range.first && range.end <= code->loops.items[i].end)
            return &code->loops.items[i];
    return NULL;
}

static void keep_shorter(struct hot_code *best, const struct code *code, struct range loop,
                         double least_samples) {
    if (samples_in(code, loop) >= least_samples &&
        (!best->is_loop || loop.end - loop.first < best->range.end - best->range.first))
        *best = (struct hot_code){loop, true};
}

struct hot_code find_hot_code(const struct code *code) {
    struct range all = {0, code->count};
    const double total = samples_in(code, all);
    while (all.first + 1 < all.end && code->items[all.first].samples == 0)
        all.first++;
    while (all.first + 1 < all.end && code->items[all.end - 1].samples == 0)
        all.end--;
    struct hot_code best = {all, false};
    for (size_t i = 0; i < code->loops.count; i++)
        keep_shorter(&best, code, code->loops.items[i], 0.7 * total);
    // A compiler may put one arm of an `if` far before or after its loop. If such arms have under
    // 1% of the samples, what is hot is the part from a branch's target to that branch.
    for (size_t i = 0; i < code->count; i++) {
        const struct range part = {code->items[i].target, i + 1};
        const struct range *const whole = part.first <= i ? loop_round(code, part) : NULL;
        if (whole)
            keep_shorter(&best, code, part,
                         fmax(0.7 * total, samples_in(code, *whole) - 0.01 * total));
    }
    return best;
}

// From the lines "LOAD off 0x1000 vaddr 0x401000 ..." and "filesz 0x245 ... flags r-x".
static uint64_t bias_of(const char *file) {
    const char *at = run_program((const char *[]){"objdump", "-p", file, NULL}, "").out;
    while ((at = after(at, " LOAD off"))) {
        const char *const address = after(at, "vaddr"), *const rights = after(at, "flags");
        if (address && rights && strlen(rights) > 2 && rights[2] == 'x')
            return strtoull(address, NULL, 16) - strtoull(at, NULL, 16);
    }
    return 0;
}

// Ends the text at the first label past `address`, such as "0000000000001230 <next>:".
static void cut_after_function(char *text, uint64_t address) {
    for (char *line = text, *end; (line = strstr(line, "\n\n")); line++)
        if (strtoull(line, &end, 16) > address && starts_with(end, " <")) {
            *line = '\0';
            return;
        }
}

// Gives the samples to the instruction that holds the byte at `address`, if there is one.
static void add_samples(struct code *code, uint64_t address, double samples) {
    enum { LONGEST_INSTRUCTION = 15 };
    size_t after_it = code->count;
    while (after_it > 0 && code->items[after_it - 1].address > address)
        after_it--;
    if (after_it > 0 && address - code->items[after_it - 1].address < LONGEST_INSTRUCTION)
        code->items[after_it - 1].samples += samples;
}

// If objdump starts in the middle of an x86 instruction, it misreads only the first few.
struct code disassemble(const struct symbol *symbol) {
    enum { REACH = 8192 };
    if (*symbol->file != '/')
        return (struct code){0};
    struct hit hottest = {0};
    for (size_t i = 0; i < symbol->hits.count; i++)
        if (symbol->hits.items[i].samples > hottest.samples)
            hottest = symbol->hits.items[i];
    const uint64_t bias = bias_of(symbol->file);
    const uint64_t start =
        hottest.address - symbol->start > REACH ? hottest.address - REACH : symbol->start;
    const char *const command[] = {
        "objdump",
        "-d",
        "--no-show-raw-insn",
        format_string("--start-address=0x%" PRIx64, start + bias),
        format_string("--stop-address=0x%" PRIx64, hottest.address + REACH + bias),
        symbol->file,
        NULL};
    char *const disassembly = run_program(command, "").out;
    if (symbol->named)
        cut_after_function(disassembly, hottest.address + bias);
    struct code code = code_read(disassembly);
    code.bias = bias;
    for (size_t i = 0; i < symbol->hits.count; i++)
        add_samples(&code, symbol->hits.items[i].address + bias, symbol->hits.items[i].samples);
    return code;
}

static void add_line(struct source_lines *lines, const char *place, double samples) {
    const char *const colon = strrchr(place, ':');
    const long number = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (number <= 0)
        return;
    const char *const file = copy_span(place, (size_t)(colon - place));
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].number == number && same(lines->items[i].file, file)) {
            lines->items[i].samples += samples;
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
    struct numbers samples = {0};
    for (size_t i = 0; i < profile->symbols.count; i++) {
        const struct symbol *const symbol = &profile->symbols.items[i];
        if (symbol->samples < 0.01 * profile->samples || !same(symbol->file, file))
            continue;
        for (size_t j = 0; j < symbol->hits.count; j++) {
            // A sample lands just after the instruction that was slow, so ask for the byte before.
            const uint64_t address = symbol->hits.items[j].address;
            const bool late = address > symbol->start;
            text_printf(&addresses, "%" PRIx64 "\n", address + bias - late);
            numbers_add(&samples, symbol->hits.items[j].samples);
        }
    }
    const char *const command[] = {"addr2line", "-a", "-i", "-e", file, NULL};
    const struct strings said = split_lines(run_program(command, text_take(&addresses)).out);
    for (size_t at = 0, hit = 0; at + 1 < said.count && hit < samples.count; hit++) {
        const char *chosen = said.items[++at];
        for (; at < said.count && !starts_with(said.items[at], "0x"); at++)
            if (is_library_source(chosen) && !is_library_source(said.items[at]))
                chosen = said.items[at];
        add_line(lines, chosen, samples.items[hit]);
    }
}

static int hotter_first(const void *left, const void *right) {
    const struct source_line *const a = left, *const b = right;
    return (a->samples < b->samples) - (a->samples > b->samples);
}

// The system's libraries are left out: their lines are slow to find, and not the user's to change.
struct source_lines hottest_lines(const struct profile *profile) {
    struct source_lines lines = {0};
    struct strings files = {0};
    for (size_t i = 0; i < profile->symbols.count; i++) {
        const struct symbol *const symbol = &profile->symbols.items[i];
        if (symbol->samples >= 0.01 * profile->samples && !is_library(symbol) &&
            !strings_has(&files, symbol->file)) {
            strings_add(&files, symbol->file);
            add_lines_of(&lines, profile, symbol->file);
        }
    }
    if (lines.count > 0)
        qsort(lines.items, lines.count, sizeof *lines.items, hotter_first);
    return lines;
}
