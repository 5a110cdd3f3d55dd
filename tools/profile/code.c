#include "profile/code.h"

static int register_at(const char *text) {
    text += strspn(text, " %");
    size_t length = 0;
    while (isalnum((unsigned char)text[length]))
        length++;
    return register_named(text, length);
}

static bool starts_with_any(const char *word, const char *prefixes) {
    for (size_t length; *prefixes; prefixes = skip_spaces(prefixes + length)) {
        length = strcspn(prefixes, " ");
        if (strncmp(word, prefixes, length) == 0)
            return true;
    }
    return false;
}

static enum instruction_kind kind_of(const char *name) {
    if (is_one_of(name, "jmp jmpq b br"))
        return KIND_JUMP;
    if (starts_with_any(name, "j b. cbz cbnz tbz tbnz"))
        return KIND_BRANCH;
    if (is_one_of(name, "call callq bl blr"))
        return KIND_CALL;
    if (starts_with(name, "ret"))
        return KIND_RETURN;
    if (is_one_of(name, "syscall svc"))
        return KIND_SYSTEM_CALL;
    if (starts_with_any(name, "lock mfence pause ldadd ldaxr ldxr cas swp dmb"))
        return KIND_ATOMIC;
    return starts_with(name, "rep") ? KIND_STRING : KIND_PLAIN;
}

// AT&T syntax: add $0x8,%rax; mov %rdx,0x10(%rdi,%rcx,8). What is written comes last.
static void read_x86(struct operation *operation, const char *name, const char *operands) {
    const char *const open = strchr(operands, '('), *const close = strrchr(operands, ')'),
                      *const comma = strrchr(operands, ',');
    const char *const last = comma ? comma + 1 : operands;
    const bool only_reads = starts_with_any(name, "cmp test bt push prefetch nop") ||
                            (!comma && starts_with_any(name, "mul imul div idiv"));
    if (*last == '%' && !strchr(last, ')') && !only_reads) {
        operation->written = register_at(last);
        operation->narrow = last[1] == 'e' || ends_with(last, "d");
    }
    const int64_t constant = (int64_t)strtoull(operands + (*operands == '$'), NULL, 0),
                  value = operation->narrow ? (int32_t)constant : constant;
    if (operation->written >= 0 && *operands == '$' && is_one_of(name, "add sub") &&
        value != INT64_MIN)
        operation->step = same(name, "add") ? value : -value;
    if (operation->written >= 0 && is_one_of(name, "inc dec"))
        operation->step = same(name, "inc") ? 1 : -1;
    if (!open || close < open || starts_with(name, "nop"))
        return;
    const char *const second = memchr(open, ',', (size_t)(close - open)), *start = open;
    operation->base = register_at(open + 1);
    operation->index = second ? register_at(second + 1) : -1;
    operation->scale = second && isdigit((unsigned char)close[-1]) ? close[-1] - '0' : 1;
    if (same(name, "lea")) {
        operation->step = !second && operation->base == operation->written ? value : 0;
        return;
    }
    while (start > operands && start[-1] != ',')
        start--;
    operation->place = copy_span(start, (size_t)(close + 1 - start));
    operation->stores =
        !close[1] && !only_reads && operation->kind != KIND_CALL && operation->kind != KIND_JUMP;
    if (starts_with(name, "xchg"))
        operation->kind = KIND_ATOMIC;
}

// add x0, x0, #0x8; ldr x1, [x2, x3, lsl #3]; ldr x1, [x2], #8. What is written comes first.
static void read_aarch64(struct operation *operation, const char *name, const char *operands) {
    const char *const open = strchr(operands, '['), *const close = strrchr(operands, ']'),
                      *const comma = strchr(operands, ','), *const hash = strrchr(operands, '#');
    const int64_t constant = hash ? strtoll(hash + 1, NULL, 0) % (1 << 30) : 0;
    if (operation->kind == KIND_PLAIN && !starts_with_any(name, "st cmp cmn tst ccm prfm")) {
        operation->written = register_at(operands);
        operation->narrow = *operands == 'w';
    }
    if (is_one_of(name, "add adds sub subs") && comma && operation->written >= 0 &&
        register_at(comma + 1) == operation->written && hash == strchr(operands, '#') && hash &&
        hash[-2] == ',')
        operation->step = *name == 'a' ? constant : -constant;
    if (!open || close < open || !starts_with_any(name, "ld st"))
        return;
    const char *const second = memchr(open, ',', (size_t)(close - open));
    operation->place = copy_span(open, (size_t)(close + 1 - open));
    operation->stores = starts_with(name, "st");
    operation->base = register_at(open + 1);
    operation->index = second ? register_at(second + 1) : -1;
    operation->scale = operation->index >= 0 && hash ? 1 << (constant & 7) : 1;
    if (close[1] && hash) { // It moves its base on, which matters more here than what it loads.
        operation->written = operation->base;
        operation->step = constant;
        operation->narrow = false;
    }
}

// "    1200:\timul   %rcx,%rax", perhaps with a comment or a label after it.
static struct operation read_operation(uint64_t address, const char *text) {
    for (const char *rest; rest = skip_spaces(text + strcspn(text, " \t")),
                           *rest && starts_with_any(text, "notrack bnd data16");)
        text = rest;
    struct operation operation = {.address = address, .written = -1, .base = -1, .index = -1};
    operation.text = copy_span(text, strcspn(text, "</"));
    char *const comment = strstr(operation.text, "# ");
    if (comment)
        *comment = '\0';
    trim(operation.text);
    char *const name = copy_span(operation.text, strcspn(operation.text, " \t"));
    const char *const operands = skip_spaces(operation.text + strlen(name));
    operation.kind = same(operands, "ret") ? KIND_RETURN : kind_of(name);
    const char *const space = strrchr(operands, ' '), *const last = space ? space + 1 : operands;
    char *end;
    const uint64_t target = strtoull(last, &end, 16);
    if ((operation.kind == KIND_BRANCH || operation.kind == KIND_JUMP) && !*end)
        operation.target = target;
    if (strchr(operands, '%'))
        read_x86(&operation, name, operands);
    else
        read_aarch64(&operation, name, operands);
    free(name);
    return operation;
}

struct code code_read(const char *disassembly) {
    struct code code = {0};
    struct strings lines = split_lines(disassembly);
    for (size_t i = 0; i < lines.count; i++) {
        char *rest;
        const uint64_t address = strtoull(lines.items[i], &rest, 16);
        if (rest != lines.items[i] && *rest == ':' && isspace((unsigned char)rest[1]) &&
            (code.count == 0 || address > code.items[code.count - 1].address))
            APPEND(struct operation, &code, read_operation(address, skip_spaces(rest + 1)));
    }
    strings_free(&lines);
    return code;
}

void code_free(struct code *code) {
    for (size_t i = 0; i < code->count; i++) {
        free(code->items[i].text);
        free(code->items[i].place);
    }
    free(code->items);
    *code = (struct code){0};
}

size_t code_find(const struct code *code, uint64_t address) {
    enum { LONGEST_INSTRUCTION = 15 };
    for (size_t i = code->count; i-- > 0;)
        if (code->items[i].address <= address)
            return address - code->items[i].address < LONGEST_INSTRUCTION ? i : code->count;
    return code->count;
}

double samples_in(const struct code *code, struct stretch stretch) {
    double samples = 0;
    for (size_t i = stretch.first; i <= stretch.last && i < code->count; i++)
        samples += code->items[i].samples;
    return samples;
}

// The stretch that the operation at `last` closes by going back; else one that does not loop.
static struct stretch loop_ending_at(const struct code *code, size_t last) {
    const uint64_t target = code->items[last].target;
    const size_t first = target ? code_find(code, target) : code->count;
    return (struct stretch){first, last, first <= last};
}

// A compiler may put one arm of an `if` before or after the loop, with a jump back of its own. That
// makes a second loop, which overlaps the first and does not contain it.
static struct stretch with_hot_arms(const struct code *code, struct stretch loop, double least) {
    for (size_t last = loop.first; last < code->count; last++) {
        const struct stretch arm = loop_ending_at(code, last);
        const bool before = arm.first < loop.first && last<loop.last, behind = last> loop.last &&
                            arm.first >= loop.first && arm.first <= loop.last;
        const struct stretch both = {before ? arm.first : loop.first, behind ? last : loop.last,
                                     true};
        if (arm.loops && samples_in(code, both) > samples_in(code, loop) + least)
            loop = both;
    }
    return loop;
}

struct stretch hot_stretch(const struct code *code) {
    struct stretch all = {0, code->count - 1, false};
    const double total = samples_in(code, all);
    while (all.first < all.last && code->items[all.first].samples == 0)
        all.first++;
    while (all.first < all.last && code->items[all.last].samples == 0)
        all.last--;
    struct stretch best = all;
    for (size_t last = 0; last < code->count; last++) {
        struct stretch loop = loop_ending_at(code, last);
        if (!loop.loops || samples_in(code, loop) < 0.05 * total)
            continue;
        loop = with_hot_arms(code, loop, 0.01 * total);
        if (samples_in(code, loop) >= 0.7 * total &&
            (!best.loops || loop.last - loop.first < best.last - best.first))
            best = loop;
    }
    return best;
}
