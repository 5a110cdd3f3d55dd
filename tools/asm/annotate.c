#include "asm/annotate.h"

#include "asm/loops.h"
#include "asm/sources.h"
#include "asm/tidy.h"

enum { SOURCE_COLUMN = 44 };

// `*shown` is the source line that stands beside an earlier instruction since the last label.
static void write_statement(struct text *out, const struct statement *statement, enum isa isa,
                            const char **shown) {
    const size_t line_start = out->length;
    statement_print(statement, out);
    if (statement->kind == STATEMENT_LABEL)
        *shown = "";
    if (!statement->source || same(statement->source, *shown))
        return;
    *shown = statement->source;
    const size_t width = --out->length - line_start; // Takes back the newline.
    text_printf(out, "%*s %s %s\n", width < SOURCE_COLUMN ? (int)(SOURCE_COLUMN - width) : 0, "",
                isa == ISA_AARCH64 ? "//" : "#", statement->source);
}

// The first word of the descriptor: see lab.h.
static size_t find_element_bytes(const struct listing *listings, size_t count) {
    for (const struct listing *listing = listings; listing < listings + count; listing++) {
        for (size_t i = 0; i + 1 < listing->count; i++) {
            const struct statement *const word = &listing->items[i + 1];
            const char *const label = listing->items[i].name;
            if (listing->items[i].kind == STATEMENT_LABEL &&
                is_one_of(label + (*label == '_'), DESCRIPTOR_NAMES))
                return is_one_of(word->name, ".quad .xword") ? strtoul(word->operands, NULL, 0) : 0;
        }
    }
    return ELEMENT_UNKNOWN;
}

static void begin_region(struct text *out, const char *name, const struct hot_loop *loop) {
    text_printf(out, "# " MARK_BEGIN " %s\n", name);
    if (loop->elements > 0)
        text_printf(out, "# " MARK_ELEMENTS " %zu\n", loop->elements);
    if (loop->rivals > 0)
        text_printf(out, "# " MARK_RIVALS " %zu\n", loop->rivals);
    if (loop->aside > 0)
        text_printf(out, "# " MARK_ASIDE " %zu\n", loop->aside);
}

static void write_listing(struct text *out, const struct listing *listing, size_t element_bytes) {
    const struct functions functions = find_functions(listing);
    const char *section = "", *name = "", *shown = "";
    struct hot_loop loop = {0};
    for (size_t i = 0, next = 0; i < listing->count; i++) {
        const struct statement *const statement = &listing->items[i];
        if (switches_section(statement))
            section = statement->operands;
        const struct function *const starting =
            next < functions.count && functions.items[next].range.first == i
                ? &functions.items[next++]
                : NULL;
        if (starting && *starting->label && strstr(section, "lab_kernels")) {
            // Mach-O, a Mac's format, puts an underscore before each name.
            name = starting->label + (strstr(section, "__TEXT") && *starting->label == '_');
            loop = find_hot_loop(listing, starting->range, element_bytes);
            text_printf(out, "\n# ======== %s ========\n", name);
            if (loop.why_none)
                text_printf(out, "# " MARK_NO_REGION " %s: %s\n", name, loop.why_none);
        }
        if (i == loop.range.first && loop.range.end > 0)
            begin_region(out, name, &loop);
        write_statement(out, statement, listing->isa, &shown);
        if (i + 1 == loop.range.end)
            text_printf(out, "# " MARK_END " %s\n", name);
    }
    free(functions.items);
}

char *annotate(const struct strings *parts, const char *built_with) {
    struct listing *const listings = NEW(struct listing, parts->count);
    for (size_t i = 0; i < parts->count; i++) {
        listings[i] = listing_parse(parts->items[i]);
        attach_sources(&listings[i]);
        drop_clutter(&listings[i]);
    }
    separate_symbols(listings, parts->count);
    struct text out = {0};
    text_printf(
        &out,
        "# The lab's binary is assembled from this file, so these are the instructions that\n"
        "# run. Each variant's hot loop is a region for llvm-mca. A build rewrites the file.\n"
        "# " MARK_BUILT_WITH " %s\n",
        built_with);
    const size_t element_bytes = find_element_bytes(listings, parts->count);
    for (size_t i = 0; i < parts->count; i++) {
        hide_symbols(&listings[i]);
        text_printf(&out, "\n        .text\n");
        write_listing(&out, &listings[i], element_bytes);
        listing_free(&listings[i]);
    }
    free(listings);
    return text_take(&out);
}
