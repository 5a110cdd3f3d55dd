#include "asm/isa.h"

const char *isa_name(enum isa isa) {
    return isa == ISA_AARCH64 ? "aarch64" : "x86_64";
}

int stack_register(enum isa isa) {
    return isa == ISA_AARCH64 ? 31 : 4;
}

static int aarch64_register_number(const char *name) {
    if (same(name, "sp"))
        return stack_register(ISA_AARCH64);
    if ((*name != 'x' && *name != 'w') || !isdigit((unsigned char)name[1]))
        return NO_REGISTER;
    const long number = strtol(name + 1, NULL, 10);
    return number < stack_register(ISA_AARCH64) ? (int)number : NO_REGISTER;
}

static int x86_register_number(const char *name) {
    static const char *const names[][6] = {
        {"rax", "eax", "ax", "al", "ah"}, {"rcx", "ecx", "cx", "cl", "ch"},
        {"rdx", "edx", "dx", "dl", "dh"}, {"rbx", "ebx", "bx", "bl", "bh"},
        {"rsp", "esp", "sp", "spl"},      {"rbp", "ebp", "bp", "bpl"},
        {"rsi", "esi", "si", "sil"},      {"rdi", "edi", "di", "dil"}};
    if (*name == 'r' && isdigit((unsigned char)name[1])) {
        const long number = strtol(name + 1, NULL, 10);
        return number >= 8 && number < 16 ? (int)number : NO_REGISTER;
    }
    for (size_t number = 0; number < COUNT_OF(names); number++)
        for (const char *const *known = names[number]; *known; known++)
            if (same(name, *known))
                return (int)number;
    return NO_REGISTER;
}

int register_number(const char *name, enum isa isa) {
    return isa == ISA_AARCH64 ? aarch64_register_number(name)
                              : x86_register_number(name + (*name == '%'));
}

// Whether `name` is one of `stems` and then a number, as xmm3 is.
static bool is_numbered(const char *name, const char *stems) {
    const size_t letters = strcspn(name, "0123456789");
    return name[letters] && !name[letters + strspn(name + letters, "0123456789")] &&
           is_one_of(copy_span(name, letters), stems);
}

enum isa isa_of_register(const char *name) {
    if ((x86_register_number(name) != NO_REGISTER && !same(name, "sp")) ||
        is_numbered(name, "xmm ymm zmm"))
        return ISA_X86_64;
    if (is_numbered(name, "x w v z d s q"))
        return ISA_AARCH64;
    return is_numbered(name, "r a t f fa fs ft") || is_one_of(name, "ra zero") ? ISA_FOREIGN
                                                                               : ISA_UNKNOWN;
}

// By the first register after the mnemonic. RISC-V and 32-bit Arm have names such as v1 and s0 too,
// so one of their own anywhere in the line outweighs those.
static enum isa isa_of_line(char *line) {
    static const char *const comments[] = {";", "//", "# "};
    for (size_t i = 0; i < COUNT_OF(comments); i++)
        if (strstr(line, comments[i]))
            *strstr(line, comments[i]) = '\0';
    const char *const colon = line + strcspn(line, ": \t");
    const char *const mnemonic = skip_spaces(*colon == ':' ? colon + 1 : line);
    if (!isalpha((unsigned char)*mnemonic))
        return ISA_UNKNOWN;
    char *const operands = line + (mnemonic - line) + strcspn(mnemonic, " \t");
    const bool has_several = strchr(operands, ',') != NULL;
    for (char *c = operands; *c; c++)
        *c = isalnum((unsigned char)*c) || *c == '_' ? (char)tolower((unsigned char)*c) : ' ';
    const struct strings words = split_words(operands);
    enum isa found = ISA_UNKNOWN;
    for (size_t i = 0; i < words.count; i++) {
        const enum isa isa = isa_of_register(words.items[i]);
        if (found == ISA_UNKNOWN || (found == ISA_AARCH64 && isa == ISA_FOREIGN))
            found = isa;
    }
    // PowerPC and MIPS write registers as bare numbers.
    if (found == ISA_UNKNOWN && has_several && words.count > 2 &&
        isdigit((unsigned char)*words.items[0]))
        found = ISA_FOREIGN;
    return found;
}

enum isa guess_isa(const char *assembly) {
    size_t votes[ISA_FOREIGN + 1] = {0};
    for (const char *line = assembly; *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        struct arena arena = {0};
        arena_enter(&arena);
        votes[isa_of_line(copy_span(line, length))]++;
        arena_release(&arena);
        line += length;
    }
    const size_t x86 = votes[ISA_X86_64], arm = votes[ISA_AARCH64];
    // A variable may be called t0, so over a quarter of the votes must be foreign.
    if (3 * votes[ISA_FOREIGN] > x86 + arm)
        return ISA_FOREIGN;
    return x86 + arm == 0 ? ISA_UNKNOWN : arm > x86 ? ISA_AARCH64 : ISA_X86_64;
}
