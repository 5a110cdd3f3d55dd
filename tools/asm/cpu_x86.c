// The x86-64 instructions that compilers use to form addresses.
#include "asm/cpu_x86.h"

#include "asm/listing.h"

// The register that `operand` names at any width, or NULL.
static uint64_t *find_register(struct cpu *cpu, const char *operand) {
    const int number = x86_register_number(operand + (*operand == '%'));
    return number < 0 ? NULL : &cpu->registers[number];
}

// A register, a number or a symbol.
static uint64_t value_of(struct cpu *cpu, const char *term) {
    const char *const name = term + (*term == '%' || *term == '$');
    const uint64_t *const held = *term == '$' ? NULL : find_register(cpu, name);
    if (held || same(name, "rip"))
        return held ? *held : 0;
    const bool is_vector = *term == '%' || (*name && starts_with(name + 1, "mm"));
    return is_vector ? cpu_guess(cpu) : cpu_constant(name, strlen(name));
}

// offset(base, index, scale)
static uint64_t att_address(struct cpu *cpu, const char *operand) {
    const char *const open = strrchr(operand, '(');
    char *const inside = copy_span(open + 1, strcspn(open + 1, ")"));
    struct strings parts = split_operands(inside);
    uint64_t address = cpu_constant(operand, (size_t)(open - operand));
    if (parts.count > 0)
        address += value_of(cpu, parts.items[0]);
    if (parts.count > 1)
        address += value_of(cpu, parts.items[1]) *
                   (parts.count > 2 ? strtoull(parts.items[2], NULL, 10) : 1);
    strings_free(&parts);
    free(inside);
    return address;
}

// QWORD PTR offset[base + index*scale - offset]: a sum of products, in any order.
static uint64_t intel_address(struct cpu *cpu, const char *operand) {
    const char *at = strstr(operand, "PTR") ? after(operand, "PTR") : after(operand, "ptr");
    uint64_t sum = 0, product = 0;
    char sign = '+';
    for (at = at ? at : operand; *at && *at != ']';) {
        const size_t length = symbol_length(at);
        if (length == 0) {
            if (strchr("+-*[", *at))
                sign = *at;
            at++;
            continue;
        }
        char *const term = copy_span(at, length);
        const uint64_t value = value_of(cpu, term);
        free(term);
        sum += sign == '*' ? 0 : product;
        product = sign == '*' ? product * value : sign == '-' ? -value : value;
        at += length;
    }
    return sum + product;
}

static bool is(const char *mnemonic, const char *stem) {
    const char *const suffix = starts_with(mnemonic, stem) ? mnemonic + strlen(stem) : "-";
    return !*suffix || is_one_of(suffix, "l q");
}

// `others` stands for all operands but the target.
static uint64_t compute(const struct cpu *cpu, const char *mnemonic, uint64_t source,
                        uint64_t others, uint64_t target) {
    if (is(mnemonic, "mov") || is(mnemonic, "lea") ||
        is_one_of(mnemonic, "movslq movsxd movabsq movabs"))
        return source;
    if (is(mnemonic, "add"))
        return target + source;
    if (is(mnemonic, "sub") || is(mnemonic, "cmp"))
        return target - source;
    if (is(mnemonic, "inc") || is(mnemonic, "dec"))
        return *mnemonic == 'i' ? target + 1 : target - 1;
    if ((is(mnemonic, "sal") || is(mnemonic, "shl")) && source < 64)
        return target << source;
    if ((is(mnemonic, "xor") || is(mnemonic, "test")) && source == target)
        return *mnemonic == 'x' ? 0 : target;
    return cpu_mix(cpu, others, starts_with(mnemonic, "mov") ? 0 : target);
}

static bool sets_flags(const char *mnemonic) {
    static const char *const stems[] = {"add", "sub",   "inc",  "dec",    "cmp",  "test",
                                        "and", "or",    "xor",  "sh",     "sa",   "neg",
                                        "bt",  "comis", "ucom", "vcomis", "vucom"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (starts_with(mnemonic, stems[i]))
            return strlen(mnemonic) <= strlen(stems[i]) + 1 || strstr(mnemonic, "comis") ||
                   *mnemonic == 's';
    return false;
}

void step_x86(struct cpu *cpu, const char *mnemonic, const struct strings *operands, bool intel) {
    if (starts_with(mnemonic, "nop") || starts_with(mnemonic, "prefetch"))
        return;
    // AT&T's syntax has the target last, and Intel's has it first.
    const char *operand = "";
    uint64_t source = 0, others = 0, target = 0, address = 0;
    bool in_memory = false;
    for (size_t i = 0; i < operands->count; i++) {
        operand = operands->items[intel ? operands->count - 1 - i : i];
        others = cpu_mix(cpu, others, target);
        in_memory = *operand != '$' && strchr(operand, intel ? '[' : '(');
        if (in_memory)
            address = (intel ? intel_address : att_address)(cpu, operand);
        target = !in_memory            ? value_of(cpu, operand)
                 : is(mnemonic, "lea") ? address
                                       : cpu_load(cpu, address);
        source = i == 0 ? target : source;
    }
    const uint64_t value = compute(cpu, mnemonic, source, others, target);
    cpu->compared = sets_flags(mnemonic) ? value : cpu->compared;
    uint64_t *const held = find_register(cpu, operand);
    if (starts_with(mnemonic, "cmp") || starts_with(mnemonic, "test"))
        return;
    if (operands->count == 1 && (strstr(mnemonic, "mul") || strstr(mnemonic, "div"))) {
        // With one operand, they write rax and rdx.
        cpu->registers[2] = cpu_mix(cpu, cpu->registers[0], value);
        cpu->registers[0] = cpu_mix(cpu, value, cpu->registers[0]);
    } else if (held && !is(mnemonic, "push")) {
        *held = value;
    } else if (in_memory && !is(mnemonic, "lea")) {
        cpu_store(cpu, address, value, strstr(mnemonic, "mov") != NULL);
    }
}
