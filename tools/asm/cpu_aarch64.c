// The AArch64 instructions that compilers use to form addresses.
#include "asm/cpu_aarch64.h"

#include "asm/listing.h"

// The register that `operand` names at either width, or NULL.
static uint64_t *find_register(struct cpu *cpu, const char *operand) {
    if (same(operand, "sp"))
        return &cpu->registers[ARM_STACK_POINTER];
    if ((*operand != 'x' && *operand != 'w') || !isdigit((unsigned char)operand[1]))
        return NULL;
    const unsigned long number = strtoul(operand + 1, NULL, 10);
    return number < ARM_STACK_POINTER ? &cpu->registers[number] : NULL;
}

// Operand `at`, with the shift that follows it, as in `x2, lsl 3` or `w2, sxtw #2`.
static uint64_t read_operand(struct cpu *cpu, const struct strings *operands, size_t at) {
    if (at >= operands->count)
        return 0;
    const char *const operand = operands->items[at] + (*operands->items[at] == '#');
    const uint64_t *const held = find_register(cpu, operand);
    if (!held && isalpha((unsigned char)*operand))
        return is_one_of(operand, "xzr wzr") ? 0 : cpu_guess(cpu);
    const uint64_t value = held ? *held : cpu_constant(operand, strlen(operand));
    const char *const shift = at + 1 < operands->count ? operands->items[at + 1] : "";
    if (starts_with(shift, "lsr") || starts_with(shift, "asr") || starts_with(shift, "ror"))
        return cpu_mix(cpu, value, 0);
    if (!starts_with(shift, "lsl") && !(*shift && starts_with(shift + 1, "xt")))
        return value;
    return value << (strtoul(shift + strcspn(shift, "0123456789"), NULL, 10) & 63);
}

// [base, offset], or with write-back [base, offset]! and [base], offset.
static void access_memory(struct cpu *cpu, const char *mnemonic, const struct strings *operands,
                          size_t at) {
    const char *const operand = operands->items[at];
    char *const inside = copy_span(operand + 1, strcspn(operand + 1, "]"));
    struct strings parts = split_operands(inside);
    uint64_t *const base = parts.count ? find_register(cpu, parts.items[0]) : NULL;
    const uint64_t address = (base ? *base : cpu_guess(cpu)) + read_operand(cpu, &parts, 1);
    if (base && (ends_with(operand, "!") || at + 1 < operands->count))
        *base = address + read_operand(cpu, operands, at + 1);
    strings_free(&parts);
    free(inside);

    for (size_t i = 0; i < at; i++) {
        // A list such as {v0.4s - v3.4s} moves up to 64 bytes, which one access may.
        uint64_t *const held = find_register(cpu, operands->items[i]);
        const uint64_t value = cpu_load(cpu, address + 8 * i);
        if (starts_with(mnemonic, "st"))
            cpu_store(cpu, address + 8 * i, held ? *held : cpu_guess(cpu), true);
        else if (held)
            *held = value;
    }
}

void step_aarch64(struct cpu *cpu, const char *mnemonic, const struct strings *operands) {
    if (is_one_of(mnemonic, "prfm prfum"))
        return;
    for (size_t i = 0; i < operands->count; i++) {
        if (*operands->items[i] == '[') {
            access_memory(cpu, mnemonic, operands, i);
            return;
        }
    }
    const uint64_t own = read_operand(cpu, operands, 0), first = read_operand(cpu, operands, 1),
                   second = read_operand(cpu, operands, 2);
    if (is_one_of(mnemonic, "cmp cmn cbz cbnz tst ccmp ccmn fcmp fcmpe tbz tbnz")) {
        cpu->compared = same(mnemonic, "cmp")         ? own - first
                        : same(mnemonic, "cmn")       ? own + first
                        : starts_with(mnemonic, "cb") ? own
                                                      : cpu_guess(cpu);
        return;
    }
    uint64_t *const target = find_register(cpu, operands->items[0]);
    if (!target)
        return;
    if (is_one_of(mnemonic, "mov sxtw uxtw"))
        *target = first;
    else if (is_one_of(mnemonic, "add adds"))
        *target = first + second;
    else if (is_one_of(mnemonic, "sub subs"))
        *target = first - second;
    else if (is_one_of(mnemonic, "lsl sbfiz ubfiz") && second < 64)
        *target = first << second;
    else
        *target = cpu_mix(cpu, cpu_mix(cpu, first, second), read_operand(cpu, operands, 3));
    cpu->compared = is_one_of(mnemonic, "adds subs ands") ? *target : cpu->compared;
}
