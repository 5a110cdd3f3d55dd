#include "asm/tidy.h"

bool switches_section(const struct statement *statement) {
    return statement->kind == STATEMENT_DIRECTIVE &&
           is_one_of(statement->name, ".section .text .data .bss");
}

// ELF's start with .L, and Mach-O's with L.
static bool is_local_label(const char *name) {
    return starts_with(name, ".L") || starts_with(name, "LBB") || starts_with(name, "Ltmp") ||
           starts_with(name, "Lfunc_") || starts_with(name, "Lloh");
}

// Moves `*at` to the next symbol in some operands and returns its length, or 0 at their end.
static size_t next_symbol(const char **at) {
    while (**at) {
        const size_t length = symbol_length(*at);
        if (length > 0)
            return length;
        const bool not_a_symbol = **at == '%' || **at == '@'; // A register, or a word like @PLT.
        *at += **at == '"' ? quoted_length(*at) : 1 + (not_a_symbol ? symbol_length(*at + 1) : 0);
    }
    return 0;
}

static void keep_only(struct listing *listing, const bool *keep) {
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (keep[i])
            listing->items[kept++] = listing->items[i];
        else
            statement_free(&listing->items[i]);
    }
    listing->count = kept;
}

static bool is_clutter(const struct statement *statement) {
    if (statement->kind != STATEMENT_DIRECTIVE)
        return statement->kind == STATEMENT_COMMENT;
    // Apple's assembler warns of a second .build_version, and without one it takes the compiler's.
    return starts_with(statement->name, ".cfi_") || same(statement->name, ".build_version") ||
           is_one_of(statement->name, ".ident .addrsig .addrsig_sym .loh .file .loc");
}

static void drop_unused_labels(struct listing *listing, bool *keep) {
    struct strings used = {0};
    for (size_t i = 0; i < listing->count; i++) {
        const char *at = listing->items[i].operands;
        for (size_t length; (length = next_symbol(&at)) > 0; at += length)
            if (is_local_label(at))
                strings_keep(&used, copy_span(at, length));
    }
    for (size_t i = 0; i < listing->count; i++)
        keep[i] = listing->items[i].kind != STATEMENT_LABEL ||
                  !is_local_label(listing->items[i].name) ||
                  strings_has(&used, listing->items[i].name);
    keep_only(listing, keep);
    strings_free(&used);
}

// A switch to a section that gets nothing does nothing, but for the note that the stack is data.
static void drop_empty_sections(struct listing *listing, bool *keep) {
    bool empty = true;
    for (size_t i = listing->count; i-- > 0;) {
        const struct statement *const statement = &listing->items[i];
        keep[i] = !switches_section(statement) || !empty || strstr(statement->operands, ".note.");
        empty = switches_section(statement);
    }
    keep_only(listing, keep);
}

void drop_clutter(struct listing *listing) {
    bool *const keep = NEW(bool, listing->count);
    bool debugging = false;
    for (size_t i = 0; i < listing->count; i++) {
        const struct statement *const statement = &listing->items[i];
        if (switches_section(statement))
            debugging =
                strstr(statement->operands, ".debug_") || strstr(statement->operands, "__DWARF");
        const bool global = same(statement->name, ".subsections_via_symbols");
        keep[i] = (!debugging || global) && !is_clutter(statement);
    }
    keep_only(listing, keep);
    drop_unused_labels(listing, keep);
    drop_empty_sections(listing, keep);
    free(keep);
}

static void add_first_operands(const struct listing *listing, const char *directives,
                               struct strings *symbols) {
    for (size_t i = 0; i < listing->count; i++) {
        const char *const operands = listing->items[i].operands;
        if (is_one_of(listing->items[i].name, directives))
            strings_keep(symbols, copy_span(operands, symbol_length(operands)));
    }
}

static struct strings defined_symbols(const struct listing *listing) {
    struct strings symbols = {0};
    for (size_t i = 0; i < listing->count; i++)
        if (listing->items[i].kind == STATEMENT_LABEL &&
            !isdigit((unsigned char)*listing->items[i].name))
            strings_add(&symbols, listing->items[i].name);
    add_first_operands(listing, ".local .lcomm .set .equ", &symbols);
    // On a Mac: .zerofill SEGMENT,SECTION,NAME,BYTES
    for (size_t i = 0; i < listing->count; i++) {
        const char *at =
            same(listing->items[i].name, ".zerofill") ? listing->items[i].operands : "";
        if ((at = strchr(at, ',')) && (at = strchr(at + 1, ',')))
            strings_keep(&symbols, copy_span(at + 1, symbol_length(at + 1)));
    }
    return symbols;
}

static void rename_in(char **string, const struct strings *symbols, size_t suffix) {
    struct text renamed = {0};
    const char *copied = *string, *at = *string;
    for (size_t length; (length = next_symbol(&at)) > 0; copied = at += length) {
        char *const symbol = copy_span(at, length);
        text_add(&renamed, copied, (size_t)(at - copied) + length);
        if (strings_has(symbols, symbol))
            text_printf(&renamed, "_%zu_", suffix);
        free(symbol);
    }
    text_printf(&renamed, "%s", copied);
    free(*string);
    *string = text_take(&renamed);
}

void separate_symbols(struct listing *listings, size_t count) {
    struct strings taken = {0};
    for (size_t file = 0; file < count; file++)
        add_first_operands(&listings[file], ".globl .global .weak", &taken);
    for (size_t file = 0; file < count; file++) {
        struct listing *const listing = &listings[file];
        struct strings defined = defined_symbols(listing), exported = {0}, clashes = {0};
        add_first_operands(listing, ".globl .global .weak", &exported);
        for (size_t i = 0; i < defined.count; i++)
            if (strings_has(&taken, defined.items[i]) && !strings_has(&exported, defined.items[i]))
                strings_add(&clashes, defined.items[i]);
        for (size_t i = 0; i < listing->count; i++) {
            struct statement *const statement = &listing->items[i];
            rename_in(statement->kind == STATEMENT_LABEL ? &statement->name : &statement->operands,
                      &clashes, file + 1);
        }
        for (size_t i = 0; i < defined.count; i++)
            strings_add(&taken, defined.items[i]);
        strings_free(&defined);
        strings_free(&exported);
        strings_free(&clashes);
    }
    strings_free(&taken);
}

void hide_symbols(struct listing *listing) {
    bool *const keep = NEW(bool, listing->count);
    for (size_t i = 0; i < listing->count; i++) {
        const char *const symbol = listing->items[i].operands;
        keep[i] = !same(listing->items[i].name, ".globl") ||
                  is_one_of(symbol + (*symbol == '_'), DESCRIPTOR_NAMES);
    }
    keep_only(listing, keep);
    free(keep);
}
