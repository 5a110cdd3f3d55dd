// Labels and most directives are left out: llvm-mca follows no branch, and it knows the directives
// of one object format only.
#include "cli/model/mca_input.h"

#include "asm/annotate.h"

struct writer {
    struct text text;
    struct mca_input input;
};

// Frees `words`.
static void add_line(struct writer *writer, size_t line, char *words) {
    text_printf(&writer->text, "%s\n", words);
    APPEND(size_t, &writer->input.lines, line);
    free(words);
}

// A destination such as `1b` or `sum(int, int)` would be an error there, so it gets a plain name.
// So does a C++ variable such as ns::total, and a Mac's sum@PAGE and sum@PAGEOFF lose their suffix.
static char *instruction_text(const struct statement *statement, enum isa isa) {
    const enum flow flow = flow_of(statement, isa);
    const char *const destination = destination_of(statement, isa);
    if (flow != FLOW_ONWARD && flow != FLOW_RETURN && !is_indirect(statement, isa) &&
        (isdigit((unsigned char)*destination) || destination[symbol_length(destination)]))
        return format_string("%s %.*selsewhere", statement->name,
                             (int)(destination - statement->operands), statement->operands);
    char *const text = format_string("%s %s", statement->name, statement->operands);
    for (char *at; (at = strstr(text, "::"));)
        at[0] = at[1] = '_';
    char *const suffix = isa == ISA_AARCH64 ? strchr(text, '@') : NULL;
    if (!suffix)
        return text;
    const char *symbol = suffix, *const rest = suffix + 1 + symbol_length(suffix + 1);
    while (symbol > text && symbol[-1] != ' ')
        symbol--;
    char *const elf =
        format_string("%.*s%s%.*s%s", (int)(symbol - text), text,
                      strstr(suffix, "OFF") ? ":lo12:" : "", (int)(suffix - symbol), symbol, rest);
    free(text);
    return elf;
}

// The directives that change what an instruction means stay.
static void add_region(struct writer *writer, const struct listing *listing, struct range range) {
    bool intel = false;
    add_line(writer, 0, copy_string(listing->isa == ISA_X86_64 ? ".att_syntax" : ""));
    for (const struct statement *one = listing->items + range.first;
         one < listing->items + range.end; one++) {
        // Inline assembly may keep AT&T's syntax in a file that has Intel's.
        const bool wants_intel = listing->intel_syntax && !strchr(one->operands, '%');
        if (one->kind == STATEMENT_INSTRUCTION && intel != wants_intel) {
            intel = wants_intel;
            add_line(writer, one->line,
                     copy_string(intel ? ".intel_syntax noprefix" : ".att_syntax"));
        }
        if (one->kind == STATEMENT_INSTRUCTION)
            add_line(writer, one->line, instruction_text(one, listing->isa));
        else if (one->kind == STATEMENT_DIRECTIVE && is_one_of(one->name, ".rept .irp .endr"))
            add_line(writer, one->line, format_string("%s %s", one->name, one->operands));
    }
}

static void add_definitions(struct writer *writer, const struct listing *listing) {
    for (const struct statement *one = listing->items; one < listing->items + listing->count; one++)
        if (one->kind == STATEMENT_DIRECTIVE &&
            (*one->operands == '=' || is_one_of(one->name, ".set .equ")))
            add_line(writer, one->line, format_string("%s %s", one->name, one->operands));
}

struct mca_input mca_input_for(const struct listing *listing, const struct region *regions,
                               size_t count) {
    struct writer writer = {0};
    add_definitions(&writer, listing);
    for (size_t i = 0; i < count; i++) {
        add_line(&writer, 0, copy_string(count > 1 ? "# " MARK_BEGIN : ""));
        add_region(&writer, listing, regions[i].range);
        add_line(&writer, 0, copy_string(count > 1 ? "# " MARK_END : ""));
    }
    writer.input.text = text_take(&writer.text);
    return writer.input;
}

bool needs_own_input(const struct listing *listing, const struct region *region) {
    for (size_t i = region->range.first; i < region->range.end; i++)
        if (same(listing->items[i].name, ".endr"))
            return true;
    return false;
}

// The operand of .rept may be any expression, such as N*4. llvm-mca works it out for us: given it
// as an instruction's constant, it prints the value.
static double value_of(const struct mca *mca, const struct listing *listing,
                       const char *expression) {
    char *end;
    double value = (double)strtoll(expression, &end, 0);
    if (!*end)
        return value;
    struct writer writer = {0};
    add_definitions(&writer, listing);
    add_line(&writer, 0, format_string("movabsq $(%s), %%rax", expression));
    writer.input.text = text_take(&writer.text);
    struct finished run =
        mca_run(mca, (struct mca_target){ISA_X86_64, "x86-64"}, writer.input.text, 1, MCA_SUMMARY);
    const char *const constant = after(run.out, "movabsq\t$");
    value = constant ? (double)strtoll(constant, &end, 10) : 0;
    const bool known = constant && *end == ',';
    finished_free(&run);
    mca_input_free(&writer.input);
    return known ? value : INFINITY;
}

// `.irp r, 8, 9, 10` repeats once for each value after the name.
static double count_values(const char *operands) {
    double words = 0;
    for (; *operands; operands += strspn(operands, ", \t"), words++)
        operands += strcspn(operands, ", \t");
    return fmax(words - 1, 1);
}

double count_played(const struct mca *mca, const struct listing *listing, struct range range) {
    enum { DEEPEST = 20 }; // As in llvm-mca.
    // For each block that is open: how often it repeats, and what one repeat has so far.
    double repeats[DEEPEST + 1] = {1}, played[DEEPEST + 1] = {0};
    size_t depth = 0;
    for (const struct statement *one = listing->items + range.first;
         one < listing->items + range.end; one++) {
        if (one->kind == STATEMENT_INSTRUCTION) {
            played[depth]++;
        } else if (one->kind == STATEMENT_DIRECTIVE && is_one_of(one->name, ".rept .irp")) {
            if (++depth > DEEPEST)
                return INFINITY;
            played[depth] = 0;
            repeats[depth] = same(one->name, ".irp") ? count_values(one->operands)
                                                     : value_of(mca, listing, one->operands);
        } else if (one->kind == STATEMENT_DIRECTIVE && same(one->name, ".endr") && depth > 0) {
            // Repeating an empty block takes llvm-mca time too.
            played[depth - 1] += repeats[depth] > 0 ? repeats[depth] * fmax(played[depth], 1) : 0;
            depth--;
        }
    }
    return played[0];
}

void mca_input_free(struct mca_input *input) {
    free(input->text);
    free(input->lines.items);
}
