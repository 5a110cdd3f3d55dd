#include "cli/model/regions.h"

#include "asm/annotate.h"

#include <strings.h>

// What follows `mark` in a comment that starts with it, in either case; else NULL.
static const char *marked(const struct statement *statement, const char *mark) {
    const bool matches = statement->kind == STATEMENT_COMMENT &&
                         strncasecmp(statement->name, mark, strlen(mark)) == 0;
    return matches ? skip_spaces(statement->name + strlen(mark)) : NULL;
}

static void note_error(struct regions *regions, const char *error, size_t line) {
    if (!regions->error) {
        regions->error = error;
        regions->error_line = line;
    }
}

static struct region *add_region(struct regions *regions, const char *name, struct range range) {
    APPEND(struct region, regions, (struct region){.range = range});
    struct region *const region = &regions->items[regions->count - 1];
    if (*name)
        snprintf(region->name, sizeof region->name, "%s", name);
    else
        snprintf(region->name, sizeof region->name, "region%zu", regions->count);
    for (char *c = region->name; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    return region;
}

// As in llvm-mca, regions may overlap, and an END without a name closes the latest.
static struct region *open_region(const struct regions *regions, const char *name) {
    for (size_t i = regions->count; i-- > 0;)
        if (regions->items[i].range.end == 0 &&
            (!*name || strncmp(name, regions->items[i].name, NAME_LIMIT - 1) == 0))
            return &regions->items[i];
    return NULL;
}

static size_t count_in(const char *text) {
    const long count = strtol(text, NULL, 10);
    return count > 0 ? (size_t)count : 0;
}

// IACA's marker is `movl $111, %ebx` and then `.byte 100, 103, 144`, which objdump shows as
// `fs addr32 nop`. OSACA has the same for AArch64. Returns the statements in it, or 0.
static size_t byte_marker(const struct listing *listing, size_t at, long number) {
    const struct statement *const move = &listing->items[at];
    if (move->kind != STATEMENT_INSTRUCTION || !starts_with(move->name, "mov"))
        return 0;
    struct strings operands = split_operands(move->operands);
    const size_t source = listing->intel_syntax || listing->isa == ISA_AARCH64;
    const char *const value = operands.count == 2 ? operands.items[source] : "";
    const bool moves = strtol(value + strspn(value, "$#"), NULL, 0) == number;
    strings_free(&operands);
    size_t end = at + 1;
    for (size_t i = at + 1; moves && i < listing->count; i++) {
        const struct statement *const next = &listing->items[i];
        if (is_one_of(next->name, ".byte db") || strstr(next->operands, "addr32") ||
            same(next->name, "addr32"))
            end = i + 1;
        else if (next->kind == STATEMENT_INSTRUCTION ||
                 (end > at + 1 && next->kind == STATEMENT_LABEL))
            break;
    }
    return end > at + 1 ? end - at : 0;
}

static void close_region(struct regions *regions, const char *name, const struct listing *listing,
                         size_t at) {
    struct region *const region = open_region(regions, name);
    if (region)
        region->range.end = at;
    else
        note_error(regions,
                  marked(&listing->items[at], MARK_END)
                      ? "this " MARK_END " closes no region; put a " MARK_BEGIN
                        " of the same name before it"
                      : "this end marker closes no region; put a start marker before it",
                  listing->items[at].line);
}

static void read_mark(struct regions *regions, const struct listing *listing, size_t at) {
    const struct statement *const statement = &listing->items[at];
    const size_t start_marker = byte_marker(listing, at, 111);
    struct region *const latest =
        statement->kind == STATEMENT_COMMENT ? open_region(regions, "") : NULL;
    const char *rest;
    if ((rest = marked(statement, MARK_BEGIN)))
        add_region(regions, rest, (struct range){at + 1, 0});
    else if (start_marker || marked(statement, "OSACA-BEGIN"))
        add_region(regions, "", (struct range){at + (start_marker ? start_marker : 1), 0});
    else if ((rest = marked(statement, MARK_END)))
        close_region(regions, rest, listing, at);
    else if (byte_marker(listing, at, 222) || marked(statement, "OSACA-END"))
        close_region(regions, "", listing, at);
    else if ((rest = marked(statement, MARK_ELEMENTS)) && latest)
        latest->elements = count_in(rest);
    else if ((rest = marked(statement, MARK_RIVALS)) && latest)
        latest->rivals = count_in(rest);
    else if ((rest = marked(statement, MARK_ASIDE)) && latest)
        latest->aside = count_in(rest);
    else if ((rest = marked(statement, MARK_NO_REGION)))
        strings_add(&regions->left_out, rest);
    else if ((rest = marked(statement, MARK_BUILT_WITH)))
        regions->built_with = rest;
}

// A file is modelled whole only if it is one plain run of instructions. Several functions, or loops
// of which none stands out, would give a figure that means nothing.
static void find_unmarked(const struct listing *listing, struct regions *regions) {
    const struct functions functions = find_functions(listing);
    static const struct hot_loop stripped = {
        .why_none = "the program is stripped, so nothing shows where its functions begin"};
    bool has_loops = false;
    regions->origin = REGIONS_FOUND;
    for (const struct function *one = functions.items; one < functions.items + functions.count;
         one++) {
        // A disassembly has the linker's stubs too. Without symbols, it has sections for functions.
        if (strstr(one->label, "@plt") || is_one_of(one->label, "\".init\" \".plt\" \".fini\""))
            continue;
        const struct hot_loop loop = same(one->label, "\".text\"")
                                         ? stripped
                                         : find_hot_loop(listing, one->range, ELEMENT_UNKNOWN);
        const size_t quotes = *one->label == '"' && strlen(one->label) > 1;
        char *const name = *one->label
                               ? copy_span(one->label + quotes, strlen(one->label) - 2 * quotes)
                               : copy_string("all");
        has_loops |= loop.why_none != why_no_loop;
        if (!loop.why_none) {
            struct region *const region = add_region(regions, name, loop.range);
            region->rivals = loop.rivals;
            region->aside = loop.aside;
        } else if (*one->label || loop.why_none != why_no_loop) {
            strings_keep(&regions->left_out, format_string("%s: %s", name, loop.why_none));
        }
        free(name);
    }
    if (!has_loops && regions->left_out.count <= 1) {
        regions->origin = REGIONS_WHOLE_FILE;
        strings_free(&regions->left_out);
        add_region(regions, "all", (struct range){0, listing->count});
    }
    free(functions.items);
}

struct regions find_regions(const struct listing *listing) {
    struct regions regions = {0};
    for (size_t i = 0; i < listing->count; i++)
        read_mark(&regions, listing, i);
    if (regions.count == 0 && regions.left_out.count == 0)
        find_unmarked(listing, &regions);
    for (struct region *region = regions.items; region && region < regions.items + regions.count;
         region++) {
        if (region->range.end == 0) // As in llvm-mca, it runs to the end of the file.
            region->range.end = listing->count;
        if (count_instructions(listing, region->range) == 0)
            note_error(&regions,
                      "there are no instructions to model; put some in the file or region",
                      region->range.first ? listing->items[region->range.first - 1].line : 1);
    }
    return regions;
}

void regions_free(struct regions *regions) {
    free(regions->items);
    strings_free(&regions->left_out);
}
