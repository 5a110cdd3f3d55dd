#include "cli/model/dialects.h"

#include "asm/listing.h"
#include "cli/model/disassembly.h"

// The first of `characters` that is not in a string, or the end of the line.
static char *find_outside_strings(char *line, const char *characters) {
    while (*line && !strchr(characters, *line))
        line += *line == '"' ? quoted_length(line) : 1;
    return line;
}

// Cuts off a comment that starts with # or //. On AArch64, a # before a digit starts a constant.
static void drop_comment(char *line) {
    char *at = find_outside_strings(line, "#/");
    while (*at && (*at == '/' ? at[1] != '/' : isdigit((unsigned char)at[1]) || at[1] == '-'))
        at = find_outside_strings(at + 1, "#/");
    *at = '\0';
}

// Whether what follows a `;` is rather a statement than a remark: `add rax, 1`, not `add one`.
static bool reads_as_statement(const char *words) {
    const size_t length = symbol_length(words);
    if (!*words || *words == '.' || words[length] == ':')
        return true;
    char *const mnemonic = copy_span(words, length);
    const char *const operands = skip_spaces(words + length);
    const bool is_name = isalpha((unsigned char)*mnemonic) && !isa_of_register(mnemonic);
    const bool one_word = !strpbrk(operands, " \t");
    const enum isa isa = guess_isa(words);
    const bool takes_registers = (isa == ISA_X86_64 || isa == ISA_AARCH64) &&
                                 !strchr(operands, '=') && (one_word || strpbrk(operands, ",[("));
    const bool leaps = *operands && one_word &&
                       (*mnemonic == 'j' || starts_with(mnemonic, "b.") ||
                        is_one_of(mnemonic, "b bl beq bne blt bgt ble bge call"));
    const bool stands_alone =
        !*operands && (strstr(mnemonic, "fence") || starts_with(mnemonic, "stos") ||
                       starts_with(mnemonic, "movs") ||
                       is_one_of(mnemonic, "nop ret retq cqo cqto cdq cdqe cltd cltq pause leave "
                                           "rdtsc rdtscp cpuid vzeroupper lock rep isb"));
    free(mnemonic);
    return is_name && (takes_registers || leaps || stands_alone);
}

// A file uses `;` one way throughout, so one remark after a `;` settles it for all.
static bool has_semicolon_comments(const struct strings *lines) {
    bool found = false;
    for (size_t i = 0; i < lines->count && !found; i++) {
        if (!strchr(lines->items[i], ';') || strstr(lines->items[i], "/*"))
            continue;
        char *const line = copy_string(lines->items[i]);
        found = *skip_spaces(line) == ';';
        drop_comment(line);
        char *const semicolon = find_outside_strings(line, ";");
        if (*semicolon) {
            *find_outside_strings(semicolon + 1, ";") = '\0';
            found |= !reads_as_statement(trim(semicolon + 1));
        }
        free(line);
    }
    return found;
}

// A label such as `ns::sum(int const*, long):` or `vtable for Shape:`. Returns its length, or 0.
static size_t demangled_label(const char *line) {
    char *const code = copy_string(line);
    drop_comment(code);
    size_t length = strlen(code);
    while (length > 0 && isspace((unsigned char)code[length - 1]))
        length--;
    const size_t plain = symbol_length(code);
    const bool found = plain > 0 && length > plain + 1 && code[length - 1] == ':' &&
                       (code[plain] != ':' || code[plain + 1] == ':') && !strpbrk(code, "\";");
    free(code);
    return found ? length - 1 : 0;
}

// Microsoft's compiler writes `$LL4@sum:` and `jb SHORT $LL4@sum`.
static void add_microsoft_line(struct text *out, const char *line) {
    struct strings words = split_words(line);
    const char *const second = words.count > 1 ? words.items[1] : "";
    if (same(second, "PROC")) {
        text_printf(out, "\"%s\":", words.items[0]);
    } else if (words.count > 0 && !is_one_of(second, "ENDP SEGMENT ENDS DB DW DD DQ") &&
               !is_one_of(words.items[0], "npad PUBLIC EXTRN INCLUDELIB END include")) {
        for (const char *at = line; *at; at++) {
            at += starts_with(at, "SHORT ") ? 5 : 0;
            text_add(out, starts_with(at, "$L") ? "." : *at == '@' ? "_" : at, 1);
        }
    }
    strings_free(&words);
}

char *plain_assembly(const char *text) {
    struct strings lines = split_lines(text);
    const bool disassembled = is_disassembly(&lines);
    const bool semicolons = !disassembled && has_semicolon_comments(&lines);
    const bool microsoft =
        (strstr(text, " PROC") || strstr(text, "\tPROC")) && strstr(text, "ENDP");
    struct text out = {0};
    for (size_t i = 0; i < lines.count; i++) {
        char *const line = lines.items[i], *const semicolon = find_outside_strings(line, ";");
        const char *const remark =
            semicolons && *semicolon ? semicolon + strspn(semicolon, ";") : NULL;
        if (remark)
            *semicolon = '\0';
        const size_t label = disassembled || strchr(line, ':') == NULL ? 0 : demangled_label(line);
        if (disassembled)
            add_disassembled(&out, line);
        else if (label > 0)
            text_printf(&out, "\"%.*s\":", (int)label, line);
        else if (microsoft)
            add_microsoft_line(&out, line);
        else
            text_printf(&out, "%s", line);
        text_printf(&out, "%s%s\n", remark ? " // " : "", remark ? remark : "");
    }
    strings_free(&lines);
    return text_take(&out);
}
