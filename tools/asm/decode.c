#include "asm/decode.h"

enum flow flow_of(const struct statement *statement, enum isa isa) {
    const char *const name = statement->name;
    if (statement->kind != STATEMENT_INSTRUCTION)
        return FLOW_ONWARD;
    if (is_one_of(name, "ret retq retaa retab ud2 brk hlt") ||
        (is_one_of(name, "rep repz") && starts_with(statement->operands, "ret")))
        return FLOW_RETURN;
    if (is_one_of(name, "call callq bl blr"))
        return FLOW_CALL;
    if (isa != ISA_AARCH64) {
        if (starts_with(name, "jmp") ||
            (same(name, "notrack") && starts_with(statement->operands, "jmp")))
            return FLOW_JUMP;
        return *name == 'j' || same(name, "loop") ? FLOW_BRANCH : FLOW_ONWARD;
    }
    if (is_one_of(name, "b br"))
        return FLOW_JUMP;
    const bool branch =
        starts_with(name, "b.") || is_one_of(name, "cbz cbnz tbz tbnz") ||
        (*name == 'b' && is_one_of(name + 1, "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le"));
    return branch ? FLOW_BRANCH : FLOW_ONWARD;
}

const char *destination_of(const struct statement *statement, enum isa isa) {
    const bool tests_register = isa == ISA_AARCH64 && strchr("ct", *statement->name);
    const char *const comma = tests_register ? strrchr(statement->operands, ',') : NULL;
    return skip_spaces(comma ? comma + 1 : statement->operands);
}

bool is_indirect(const struct statement *statement, enum isa isa) {
    const char *const destination = statement->operands;
    if (isa == ISA_AARCH64)
        return is_one_of(statement->name, "br blr");
    return *destination == '*' || same(statement->name, "notrack") || ends_with(destination, "]") ||
           register_number(destination, isa) != NO_REGISTER;
}

unsigned work_of(const struct statement *instruction, enum isa isa) {
    const char *const name = instruction->name;
    if (flow_of(instruction, isa) == FLOW_CALL)
        return WORK_CALLS;
    if (strstr(name, "div") || strstr(name, "sqrt"))
        return WORK_DIVIDES;
    const bool multiplies = strstr(name, "mul") || strstr(name, "madd") || strstr(name, "msub") ||
                            strstr(name, "mla") || strstr(name, "mls");
    return multiplies ? WORK_MULTIPLIES : 0;
}

bool uses_vectors(const struct statement *instruction, enum isa isa) {
    const char *const name = instruction->name, *const operands = instruction->operands;
    if (isa == ISA_AARCH64)
        return strchr("vqz{", *operands) && *operands;
    return strstr(operands, "mm") && !strstr(name, "ss") && !strstr(name, "sd");
}

size_t multiplies_in(const struct statement *instruction, enum isa isa) {
    const char *const name = instruction->name, *const operands = instruction->operands;
    if (isa == ISA_AARCH64) {
        // Apple writes the lanes on the mnemonic, as in fmla.4s.
        if (!starts_with(name, "fmla") && !starts_with(name, "fmul") && !same(name, "fmadd"))
            return 0;
        return strstr(name, ".4s") || strstr(operands, ".4s")   ? 4
               : strstr(name, ".2s") || strstr(operands, ".2s") ? 2
                                                                : 1;
    }
    if (!starts_with(name + (*name == 'v'), "mul") && !starts_with(name, "vfmadd"))
        return 0;
    if (!ends_with(name, "ps"))
        return ends_with(name, "ss");
    return strstr(operands, "zmm") ? 16 : strstr(operands, "ymm") ? 8 : 4;
}

struct strings address_terms(const char *operand) {
    const char *const inside = (*operand == '[' ? operand : strrchr(operand, '(')) + 1;
    return split_operands(copy_span(inside, strcspn(inside, *operand == '[' ? "]" : ")")));
}

static bool starts_with_any(const char *word, const char *prefixes) {
    for (size_t length; *prefixes; prefixes = skip_spaces(prefixes + length)) {
        length = strcspn(prefixes, " ");
        if (strncmp(word, prefixes, length) == 0)
            return true;
    }
    return false;
}

enum instruction_kind kind_of(const struct statement *instruction, enum isa isa) {
    const char *const name = instruction->name;
    if (is_one_of(name, "syscall svc"))
        return INSTRUCTION_SYSTEM_CALL;
    if (starts_with_any(name, "lock mfence pause ldadd ldaxr ldxr cas swp dmb") ||
        (starts_with(name, "xchg") && strchr(instruction->operands, '(')))
        return INSTRUCTION_ATOMIC;
    const bool repeats = starts_with(name, "rep") && flow_of(instruction, isa) == FLOW_ONWARD;
    return repeats ? INSTRUCTION_STRING : INSTRUCTION_PLAIN;
}

// The register that word `at` names, unless that is the stack pointer.
static int register_at(const struct strings *words, size_t at, enum isa isa) {
    const int number = at < words->count ? register_number(words->items[at], isa) : NO_REGISTER;
    return number == stack_register(isa) ? NO_REGISTER : number;
}

static struct memory_operand read_address(const char *operand, enum isa isa) {
    const struct strings terms = address_terms(operand);
    struct memory_operand memory = {
        .text = copy_span(operand, strcspn(operand, isa == ISA_AARCH64 ? "!" : "{")),
        .base = register_at(&terms, 0, isa),
        .index = register_at(&terms, 1, isa),
        .scale = 1};
    // x86 gives the scale itself, as in `4`. AArch64 gives a shift, as in `lsl #2`.
    const char *const digit = terms.count > 2 ? strpbrk(terms.items[2], "012345678") : NULL;
    if (digit)
        memory.scale = isa == ISA_AARCH64 ? 1 << (*digit - '0') : *digit - '0';
    return memory;
}

// add $0x8,%rax; mov %rdx,0x10(%rdi,%rcx,8). What is written comes last.
static void add_x86_effects(struct effects *effects, const char *name,
                            const struct strings *operands) {
    const char *const first = operands->items[0], *const last =
                                                      operands->items[operands->count - 1];
    const bool only_reads = starts_with_any(name, "cmp test bt push prefetch nop") ||
                            (operands->count == 1 && starts_with_any(name, "mul imul div idiv"));
    if (*last == '%' && !strchr(last, ')') && !only_reads) {
        effects->written = register_at(operands, operands->count - 1, ISA_X86_64);
        effects->narrow = last[1] == 'e' || ends_with(last, "d");
    }
    const int64_t wide = (int64_t)strtoull(first + (*first == '$'), NULL, 0),
                  constant = effects->narrow ? (int32_t)wide : wide;
    const bool writes = effects->written != NO_REGISTER;
    if (writes && *first == '$' && is_one_of(name, "add sub") && constant != INT64_MIN)
        effects->step = same(name, "add") ? constant : -constant;
    if (writes && is_one_of(name, "inc dec"))
        effects->step = same(name, "inc") ? 1 : -1;
    for (size_t i = 0; i < operands->count && !starts_with(name, "nop"); i++) {
        if (!strchr(operands->items[i], '('))
            continue;
        const struct memory_operand memory = read_address(operands->items[i], ISA_X86_64);
        if (!same(name, "lea")) {
            effects->memory = memory;
            effects->memory.stores =
                ends_with(last, ")") && !only_reads && effects->flow == FLOW_ONWARD;
        } else if (memory.index == NO_REGISTER && memory.base == effects->written) {
            effects->step = constant; // lea 0x8(%rax),%rax is an add, and uses no memory.
        }
    }
}

// add x0, x0, #0x8; ldr x1, [x2, x3, lsl #3]; ldr x1, [x2], #8. What is written comes first.
static void add_aarch64_effects(struct effects *effects, const char *name,
                                const struct strings *operands) {
    const char *const last = operands->items[operands->count - 1], *const hash = strchr(last, '#');
    const int64_t constant = hash ? strtoll(hash + 1, NULL, 0) % (1 << 30) : 0;
    if (effects->kind == INSTRUCTION_PLAIN && effects->flow == FLOW_ONWARD &&
        !starts_with_any(name, "st cmp cmn tst ccm prfm")) {
        effects->written = register_at(operands, 0, ISA_AARCH64);
        effects->narrow = *operands->items[0] == 'w';
    }
    if (is_one_of(name, "add adds sub subs") && hash == last && effects->written != NO_REGISTER &&
        register_at(operands, 1, ISA_AARCH64) == effects->written)
        effects->step = *name == 'a' ? constant : -constant;
    for (size_t i = 0; i < operands->count && starts_with_any(name, "ld st"); i++) {
        if (*operands->items[i] != '[')
            continue;
        effects->memory = read_address(operands->items[i], ISA_AARCH64);
        effects->memory.stores = starts_with(name, "st");
        // [x2], #8 and [x2, #8]! add 8 to x2, which matters more here than what is loaded.
        if (hash && !ends_with(last, "]")) {
            effects->written = effects->memory.base;
            effects->step = constant;
            effects->narrow = false;
        }
    }
}

struct effects effects_of(const struct statement *instruction, enum isa isa) {
    struct effects effects = {.flow = flow_of(instruction, isa),
                              .kind = kind_of(instruction, isa),
                              .written = NO_REGISTER};
    const struct strings operands = split_operands(instruction->operands);
    if (operands.count > 0 && isa == ISA_AARCH64)
        add_aarch64_effects(&effects, instruction->name, &operands);
    else if (operands.count > 0)
        add_x86_effects(&effects, instruction->name, &operands);
    return effects;
}
