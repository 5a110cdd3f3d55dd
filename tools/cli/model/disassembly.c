#include "cli/model/disassembly.h"

#include <inttypes.h>

// Each instruction gets this label, and then its address in hex.
#define ADDRESS_LABEL ".L"

static const char hex_digits[] = "0123456789abcdef";

// What follows the address in `  47:`, `=> 0x0047 <+7>:` or `0000000100003f50<tab>`; else NULL.
static const char *after_address(const char *line, uint64_t *address) {
    const char *at = skip_spaces(line + (starts_with(line, "=>") ? 2 : 0));
    char *end;
    if (!isdigit((unsigned char)*at) && !strchr("abcdef", *at))
        return NULL;
    *address = strtoull(at, &end, 16);
    if (starts_with(end, " <") && strstr(end, ">:") && *skip_spaces(strstr(end, ">:") + 2))
        return skip_spaces(strstr(end, ">:") + 2);
    const bool otool = end - at == 16 && isspace((unsigned char)*end) && !ends_with(end, ">:");
    return end > at && (otool || (*end == ':' && isspace((unsigned char)end[1])))
               ? skip_spaces(end + 1)
               : NULL;
}

// x86's bytes come in pairs of hex digits and AArch64's in eights. No mnemonic looks like either.
static const char *after_bytes(const char *at) {
    for (size_t digits; (digits = strspn(at, hex_digits)) == 2 || digits == 8;
         at = skip_spaces(at + digits))
        if (at[digits] && !isspace((unsigned char)at[digits]))
            break;
    return at;
}

// Assembly may number its labels too, as in `1: add`. But it does not do so on most of its lines.
bool is_disassembly(const struct strings *lines) {
    size_t addressed = 0, others = 0, rising = 0;
    uint64_t last = 0, address;
    for (size_t i = 0; i < lines->count; i++) {
        const char *const line = lines->items[i], *const rest = after_address(line, &address);
        if ((ends_with(line, ">:") && strspn(line, hex_digits) >= 8) ||
            starts_with(line, "Dump of assembler code"))
            return true;
        others += !rest && isalpha((unsigned char)*skip_spaces(line)) && !strchr(line, ':');
        addressed += rest != NULL;
        rising += rest && (after_bytes(rest) != rest || (addressed > 1 && address > last + 1));
        last = rest ? address : last;
    }
    return rising > 0 && addressed > 2 * others;
}

static void add_function(struct text *assembly, const char *name, size_t length) {
    text_add(assembly, "\"", 1);
    for (size_t i = 0; i < length; i++)
        text_add(assembly, strchr("\"\\", name[i]) ? "'" : name + i, 1);
    text_add(assembly, "\":", 2);
}

// `jne 40 <power>`, `cbz x1, 0x40 <power+0x8>` and otool's `jne 0x100003f50` go to a label.
static void add_instruction(struct text *assembly, char *words) {
    static const char *const comments[] = {" # ", "\t# ", "## ", "//", ";"};
    for (size_t i = 0; i < COUNT_OF(comments); i++)
        if (strstr(words, comments[i]))
            *strstr(words, comments[i]) = '\0';
    char *const symbol = strchr(words, '<');
    if (symbol)
        *symbol = '\0';
    const char *instruction = trim(words);
    instruction += starts_with(instruction, "bnd ") ? 4 : 0;
    // Padding has prefixes that no assembler takes, as in `data16 cs nopw 0x0(%rax,%rax,1)`.
    const char *const nop = strstr(instruction, " nop");
    instruction = nop && !strstr(instruction, "addr32") ? "nop" : instruction;
    instruction = starts_with(instruction, "xchg") && strstr(instruction, "ax,") &&
                          (ends_with(instruction, ",%ax") || ends_with(instruction, " ax,ax"))
                      ? "nop"
                      : instruction;
    const char *last = instruction + strlen(instruction);
    while (last > instruction && !isspace((unsigned char)last[-1]))
        last--;
    const bool leaps = *instruction == 'j' || starts_with(instruction, "cb") ||
                       starts_with(instruction, "tb") || starts_with(instruction, "b.") ||
                       (*instruction == 'b' && isspace((unsigned char)instruction[1]));
    char *end;
    const uint64_t target = strtoull(last, &end, 16);
    if ((symbol || leaps) && last > instruction && !*end)
        text_printf(assembly, "%.*s" ADDRESS_LABEL "%" PRIx64, (int)(last - instruction),
                    instruction, target);
    else
        text_printf(assembly, "%s", instruction);
}

void add_disassembled(struct text *assembly, const char *line) {
    uint64_t address;
    const char *const rest = after_address(line, &address);
    const char *const gdb_name = after(line, "Dump of assembler code for function");
    const size_t length = strlen(line);
    if (rest) {
        char *const words = copy_string(after_bytes(rest));
        // Not the rest of a long instruction's bytes, a relocation, data, or bytes that are no
        // code.
        if (islower((unsigned char)*words) && !starts_with(words, "file format")) {
            text_printf(assembly, ADDRESS_LABEL "%" PRIx64 ": ", address);
            add_instruction(assembly, words);
        }
        free(words);
    } else if (ends_with(line, ">:") && strspn(line, hex_digits) > 0 && strchr(line, '<')) {
        add_function(assembly, strchr(line, '<') + 1, strlen(strchr(line, '<')) - 3);
    } else if (gdb_name && *gdb_name) {
        add_function(assembly, gdb_name, strlen(gdb_name) - 1);
    } else if (*line == '_' && ends_with(line, ":") && !strpbrk(line, " (")) {
        add_function(assembly, line, length - 1);
    } else if (*skip_spaces(line) == '#' && (strstr(line, "LLVM-MCA-") || strstr(line, "OSACA-") ||
                                             strstr(line, "elements per iteration"))) {
        text_printf(assembly, "%s", line); // A marker that the user has put in.
    }
}
