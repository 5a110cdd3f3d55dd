#include "asm/flow.h"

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
           x86_register_number(destination) >= 0;
}

struct label {
    const char *name;
    size_t at;
};

static int compare_labels(const void *a, const void *b) {
    return strcmp(((const struct label *)a)->name, ((const struct label *)b)->name);
}

// `1b` and `1f` are the nearest label `1` backward and forward.
static size_t find_numbered(const struct statement *statements, size_t count, size_t from,
                            const char *name) {
    const size_t digits = strlen(name) - 1;
    for (size_t at = from; at < count; at = name[digits] == 'f' ? at + 1 : at - 1)
        if (statements[at].kind == STATEMENT_LABEL &&
            strncmp(statements[at].name, name, digits) == 0 && !statements[at].name[digits])
            return at;
    return NOWHERE;
}

size_t *find_targets(const struct listing *listing, struct range range) {
    const struct statement *const statements = listing->items + range.first;
    const size_t count = range.end - range.first;
    struct label *const labels = NEW(struct label, count);
    size_t *const targets = NEW(size_t, count), label_count = 0;
    for (size_t i = 0; i < count; i++)
        if (statements[i].kind == STATEMENT_LABEL)
            labels[label_count++] = (struct label){statements[i].name, i};
    qsort(labels, label_count, sizeof *labels, compare_labels);
    for (size_t i = 0; i < count; i++) {
        const enum flow flow = flow_of(&statements[i], listing->isa);
        targets[i] = NOWHERE;
        if (flow != FLOW_BRANCH && flow != FLOW_JUMP)
            continue;
        const struct label wanted = {destination_of(&statements[i], listing->isa), 0};
        const struct label *const found =
            bsearch(&wanted, labels, label_count, sizeof *labels, compare_labels);
        if (isdigit((unsigned char)*wanted.name))
            targets[i] = find_numbered(statements, count, i, wanted.name);
        else if (found)
            targets[i] = found->at;
    }
    free(labels);
    return targets;
}

// A name that a compiler made up: .L3 (gcc), .LBB0_3 (clang), ..B1.3 (Intel's), $LL3@f
// (Microsoft's), and on a Mac L3 or LBB0_3.
static bool is_made_up(const char *name) {
    return *name == '.' || *name == '$' || starts_with(name, "ltmp") ||
           (*name == 'L' && strpbrk(name, "0123456789"));
}

// Whether the file itself says that the label at `at` is a function's.
static bool is_declared(const struct listing *listing, size_t at) {
    const char *const name = listing->items[at].name;
    for (size_t i = at; i-- > 0 && listing->items[i].kind != STATEMENT_INSTRUCTION && at - i < 8;) {
        const char *const operands = listing->items[i].operands;
        if (is_one_of(listing->items[i].name, ".globl .type") && starts_with(operands, name) &&
            symbol_length(operands) == strlen(name))
            return true;
    }
    return *name == '"';
}

// People name their labels, as in `again:` or `skip:`. One that a branch leads to or passes over
// starts no function. Returns, for each statement, how many more branches span it than the last.
// A compiler's jump to a name is a call that need not return, so it spans nothing.
static long *count_spans(const struct listing *listing) {
    bool compiled = false;
    for (size_t i = 0; i < listing->count; i++)
        compiled |= listing->items[i].kind == STATEMENT_LABEL && is_made_up(listing->items[i].name);
    size_t *const targets = find_targets(listing, (struct range){0, listing->count});
    long *const changes = NEW(long, listing->count + 1);
    for (size_t from = 0; from < listing->count; from++) {
        const size_t to = targets[from];
        if (to == NOWHERE || is_made_up(listing->items[to].name) || is_declared(listing, to) ||
            (compiled && flow_of(&listing->items[from], listing->isa) == FLOW_JUMP))
            continue;
        changes[(from < to ? from : to) + 1]++;
        changes[(from < to ? to : from) + 1]--;
    }
    free(targets);
    return changes;
}

struct functions find_functions(const struct listing *listing) {
    struct functions functions = {0};
    struct function current = {"", {0, 0}};
    long *const changes = count_spans(listing), spans = 0;
    for (size_t i = 0; i <= listing->count; i++) {
        spans += changes[i];
        const char *const name = i < listing->count ? listing->items[i].name : "";
        const bool starts = i == listing->count ||
                            (listing->items[i].kind == STATEMENT_LABEL &&
                             (is_declared(listing, i) ||
                              (spans == 0 && !is_made_up(name) && !isdigit((unsigned char)*name))));
        if (!starts)
            continue;
        current.range.end = i;
        if (count_instructions(listing, current.range) > 0)
            APPEND(struct function, &functions, current);
        current = (struct function){name, {i, i}};
    }
    free(changes);
    return functions;
}
