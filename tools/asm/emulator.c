#include "asm/emulator.h"

static uint64_t scramble(uint64_t bits) {
    for (int round = 0; round < 3; round++)
        bits = ((bits ^ bits >> 29) + 1) * 0xD6E8FEB86659FD93;
    return bits;
}

uint64_t cpu_distance(uint64_t a, uint64_t b) {
    return a - b < b - a ? a - b : b - a;
}

// The result of an operation that is not emulated: random, but the same for the same inputs.
static uint64_t mix(const struct cpu *cpu, uint64_t a, uint64_t b) {
    return scramble(scramble(scramble(cpu->guess_seed) + a) + b);
}

uint64_t cpu_guess(struct cpu *cpu) {
    return mix(cpu, ++cpu->guesses, UINT32_MAX);
}

// A number's value, or a random one that is the same for the same symbol.
static uint64_t constant_of(const char *text, size_t length) {
    char *end;
    uint64_t value = length ? strtoull(text, &end, 0) : 0;
    for (const char *c = length ? end : text; c < text + length; c++)
        value = scramble(value + (unsigned char)*c);
    return value;
}

// Records an access, and returns what is at its address.
static uint64_t load(struct cpu *cpu, uint64_t address) {
    APPEND(struct access, &cpu->accessed, (struct access){address, false});
    // A stored value that matters, such as a counter on the stack, is among the latest.
    for (size_t i = cpu->written.count; i-- > 0 && cpu->written.count - i < 1000;)
        if (cpu->written.items[i].address == address)
            return cpu->written.items[i].value;
    return scramble(address);
}

// Comes after a `load` of the same address, which has recorded the access.
static void store(struct cpu *cpu, uint64_t address, uint64_t value, bool only_stores) {
    cpu->accessed.items[cpu->accessed.count - 1].only_stores = only_stores;
    APPEND(struct memory_word, &cpu->written, (struct memory_word){address, value});
}

// The register that `operand` names at any width, or NULL.
static uint64_t *find_register(struct cpu *cpu, const char *operand) {
    const int number = register_number(operand, cpu->isa);
    return number == NO_REGISTER ? NULL : &cpu->registers[number];
}

// A register, a number or a symbol.
static uint64_t x86_value(struct cpu *cpu, const char *term) {
    const char *const name = term + (*term == '%' || *term == '$');
    const uint64_t *const held = *term == '$' ? NULL : find_register(cpu, name);
    if (held || same(name, "rip"))
        return held ? *held : 0;
    const bool is_vector = *term == '%' || (*name && starts_with(name + 1, "mm"));
    return is_vector ? cpu_guess(cpu) : constant_of(name, strlen(name));
}

// offset(base, index, scale)
static uint64_t att_address(struct cpu *cpu, const char *operand) {
    const char *const open = strrchr(operand, '(');
    const struct strings terms = address_terms(open);
    uint64_t address = constant_of(operand, (size_t)(open - operand));
    if (terms.count > 0)
        address += x86_value(cpu, terms.items[0]);
    if (terms.count > 1)
        address += x86_value(cpu, terms.items[1]) *
                   (terms.count > 2 ? strtoull(terms.items[2], NULL, 10) : 1);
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
        const uint64_t value = x86_value(cpu, copy_span(at, length));
        sum += sign == '*' ? 0 : product;
        product = sign == '*' ? product * value : sign == '-' ? -value : value;
        at += length;
    }
    return sum + product;
}

// Whether `mnemonic` is `stem` with or without a size, as add, addl and addq are.
static bool is(const char *mnemonic, const char *stem) {
    const char *const suffix = starts_with(mnemonic, stem) ? mnemonic + strlen(stem) : "-";
    return !*suffix || is_one_of(suffix, "l q");
}

// `others` stands for all operands but the target.
static uint64_t x86_result(const struct cpu *cpu, const char *mnemonic, uint64_t source,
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
    return mix(cpu, others, starts_with(mnemonic, "mov") ? 0 : target);
}

static bool x86_sets_flags(const char *mnemonic) {
    static const char *const stems[] = {"add", "sub",   "inc",  "dec",    "cmp",  "test",
                                        "and", "or",    "xor",  "sh",     "sa",   "neg",
                                        "bt",  "comis", "ucom", "vcomis", "vucom"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (starts_with(mnemonic, stems[i]))
            return strlen(mnemonic) <= strlen(stems[i]) + 1 || strstr(mnemonic, "comis") ||
                   *mnemonic == 's';
    return false;
}

static void step_x86(struct cpu *cpu, const char *mnemonic, const struct strings *operands,
                     bool intel) {
    if (starts_with(mnemonic, "nop") || starts_with(mnemonic, "prefetch"))
        return;
    // AT&T's syntax has the target last, and Intel's has it first.
    const char *operand = "";
    uint64_t source = 0, others = 0, target = 0, address = 0;
    bool in_memory = false;
    for (size_t i = 0; i < operands->count; i++) {
        operand = operands->items[intel ? operands->count - 1 - i : i];
        others = mix(cpu, others, target);
        in_memory = *operand != '$' && strchr(operand, intel ? '[' : '(');
        if (in_memory)
            address = (intel ? intel_address : att_address)(cpu, operand);
        target = !in_memory            ? x86_value(cpu, operand)
                 : is(mnemonic, "lea") ? address
                                       : load(cpu, address);
        source = i == 0 ? target : source;
    }
    const uint64_t value = x86_result(cpu, mnemonic, source, others, target);
    cpu->compared = x86_sets_flags(mnemonic) ? value : cpu->compared;
    uint64_t *const held = find_register(cpu, operand);
    if (starts_with(mnemonic, "cmp") || starts_with(mnemonic, "test"))
        return;
    if (operands->count == 1 && (strstr(mnemonic, "mul") || strstr(mnemonic, "div"))) {
        // With one operand, they write rax and rdx.
        cpu->registers[2] = mix(cpu, cpu->registers[0], value);
        cpu->registers[0] = mix(cpu, value, cpu->registers[0]);
    } else if (held && !is(mnemonic, "push")) {
        *held = value;
    } else if (in_memory && !is(mnemonic, "lea")) {
        store(cpu, address, value, strstr(mnemonic, "mov") != NULL);
    }
}

// Operand `at`, with the shift that follows it, as in `x2, lsl 3` or `w2, sxtw #2`.
static uint64_t aarch64_value(struct cpu *cpu, const struct strings *operands, size_t at) {
    if (at >= operands->count)
        return 0;
    const char *const operand = operands->items[at] + (*operands->items[at] == '#');
    const uint64_t *const held = find_register(cpu, operand);
    if (!held && isalpha((unsigned char)*operand))
        return is_one_of(operand, "xzr wzr") ? 0 : cpu_guess(cpu);
    const uint64_t value = held ? *held : constant_of(operand, strlen(operand));
    const char *const shift = at + 1 < operands->count ? operands->items[at + 1] : "";
    if (starts_with(shift, "lsr") || starts_with(shift, "asr") || starts_with(shift, "ror"))
        return mix(cpu, value, 0);
    if (!starts_with(shift, "lsl") && !(*shift && starts_with(shift + 1, "xt")))
        return value;
    return value << (strtoul(shift + strcspn(shift, "0123456789"), NULL, 10) & 63);
}

// [base, offset], or with write-back [base, offset]! and [base], offset.
static void aarch64_access(struct cpu *cpu, const char *mnemonic, const struct strings *operands,
                           size_t at) {
    const char *const operand = operands->items[at];
    const struct strings terms = address_terms(operand);
    uint64_t *const base = terms.count ? find_register(cpu, terms.items[0]) : NULL;
    const uint64_t address = (base ? *base : cpu_guess(cpu)) + aarch64_value(cpu, &terms, 1);
    if (base && (ends_with(operand, "!") || at + 1 < operands->count))
        *base = address + aarch64_value(cpu, operands, at + 1);

    for (size_t i = 0; i < at; i++) {
        // A list such as {v0.4s - v3.4s} moves up to 64 bytes, which one access may.
        uint64_t *const held = find_register(cpu, operands->items[i]);
        const uint64_t value = load(cpu, address + 8 * i);
        if (starts_with(mnemonic, "st"))
            store(cpu, address + 8 * i, held ? *held : cpu_guess(cpu), true);
        else if (held)
            *held = value;
    }
}

static void step_aarch64(struct cpu *cpu, const char *mnemonic, const struct strings *operands) {
    if (is_one_of(mnemonic, "prfm prfum"))
        return;
    for (size_t i = 0; i < operands->count; i++) {
        if (*operands->items[i] == '[') {
            aarch64_access(cpu, mnemonic, operands, i);
            return;
        }
    }
    const uint64_t own = aarch64_value(cpu, operands, 0), first = aarch64_value(cpu, operands, 1),
                   second = aarch64_value(cpu, operands, 2);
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
        *target = mix(cpu, mix(cpu, first, second), aarch64_value(cpu, operands, 3));
    cpu->compared = is_one_of(mnemonic, "adds subs ands") ? *target : cpu->compared;
}

struct cpu cpu_start(const struct listing *listing, uint64_t guess_seed) {
    // The lists get their first blocks here, so that they outlive the arena of each step.
    struct cpu cpu = {.isa = listing->isa,
                      .intel_syntax = listing->intel_syntax,
                      .written = {NEW(struct memory_word, 1), 0, 1},
                      .accessed = {NEW(struct access, 1), 0, 1}};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        cpu.registers[i] = cpu_guess(&cpu);
    cpu.compared = cpu_guess(&cpu);
    cpu.guess_seed = guess_seed;
    return cpu;
}

void cpu_step(struct cpu *cpu, const struct statement *statement) {
    const enum flow flow = flow_of(statement, cpu->isa);
    if (flow == FLOW_CALL)
        cpu->registers[0] = cpu_guess(cpu); // The result comes back in rax or x0.
    // AArch64's cbz and tbz compare as well as branch.
    const bool tests_register = flow == FLOW_BRANCH && strchr("ct", *statement->name);
    if (statement->kind != STATEMENT_INSTRUCTION || !*statement->operands ||
        (flow != FLOW_ONWARD && !tests_register))
        return;
    struct arena arena = {0};
    arena_enter(&arena);
    const struct strings operands = split_operands(statement->operands);
    if (cpu->isa == ISA_AARCH64)
        step_aarch64(cpu, statement->name, &operands);
    else
        step_x86(cpu, statement->name, &operands,
                 cpu->intel_syntax && !strchr(statement->operands, '%'));
    arena_release(&arena);
}
