// Reads a formula by recursive descent: a sum is made of products, a product of operands, and an
// operand may be a sum in brackets. Works it out on intervals, so that the doubt in each measured
// figure reaches the result: if a is 3.9 to 4.1 and b is 0.9 to 1.1, a / b is 3.5 to 4.6.
#include "cli/judge/formula.h"

static const char name_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool take_token(const char **at, const char *token) {
    const bool found = starts_with(skip_spaces(*at), token);
    if (found)
        *at = skip_spaces(*at) + strlen(token);
    return found;
}

bool take_name(const char **at, char name[NAME_LIMIT]) {
    *at = skip_spaces(*at);
    const size_t length = strspn(*at, name_letters);
    snprintf(name, NAME_LIMIT, "%.*s", (int)length, *at);
    *at += length;
    return length > 0 && length < NAME_LIMIT;
}

// K, M and G are powers of 1024, as in a lab's size.
static bool take_number(const char **at, double *number) {
    *at = skip_spaces(*at);
    if (!**at || !strchr("0123456789.", **at))
        return false;
    char *end;
    *number = strtod(*at, &end);
    if (end == *at)
        return false;
    const int shift = *end == 'K' ? 10 : *end == 'M' ? 20 : *end == 'G' ? 30 : 0;
    *number = ldexp(*number, shift);
    *at = end + (shift > 0);
    return isfinite(*number);
}

static bool add_term(struct formula *formula, struct term term) {
    APPEND(struct term, formula, term);
    return formula->count <= FORMULA_MOST_TERMS;
}

// NOLINTBEGIN(misc-no-recursion): brackets nest, and `depth` ends it.
static bool take_sum(const char **at, struct formula *formula, size_t depth);

// The list after min( or max(.
static bool take_list(const char **at, struct formula *formula, size_t depth, enum term_kind kind) {
    bool sound = take_sum(at, formula, depth);
    while (sound && take_token(at, ","))
        sound = take_sum(at, formula, depth) && add_term(formula, (struct term){.kind = kind});
    return sound && take_token(at, ")");
}

static bool take_operand(const char **at, struct formula *formula, size_t depth) {
    struct term term = {.kind = TERM_NUMBER};
    char name[NAME_LIMIT];
    if (take_number(at, &term.number))
        return add_term(formula, term);
    if (take_token(at, "("))
        return take_sum(at, formula, depth + 1) && take_token(at, ")");
    const char *const start = *at;
    if (!take_name(at, name))
        return false;
    if (is_one_of(name, "min max"))
        return take_token(at, "(") &&
               take_list(at, formula, depth + 1, same(name, "min") ? TERM_MIN : TERM_MAX);
    if (same(name, "n"))
        return add_term(formula, (struct term){.kind = TERM_SIZE});
    term = (struct term){TERM_FACT, .fact = fact_named(name), .metric = metric_named(name)};
    if (term.fact < FACT_COUNT)
        return add_term(formula, term);
    term.kind = TERM_FIGURE;
    if (term.metric < METRIC_COUNT && take_token(at, "(") && take_name(at, term.variant) &&
        take_token(at, ")"))
        return add_term(formula, term);
    *at = start;
    return false;
}

static bool take_product(const char **at, struct formula *formula, size_t depth) {
    bool sound = take_operand(at, formula, depth), times;
    while (sound && ((times = take_token(at, "*")) || take_token(at, "/")))
        sound = take_operand(at, formula, depth) &&
                add_term(formula, (struct term){.kind = times ? TERM_MULTIPLY : TERM_DIVIDE});
    return sound;
}

static bool take_sum(const char **at, struct formula *formula, size_t depth) {
    bool sound = depth < FORMULA_MOST_TERMS && take_product(at, formula, depth), plus;
    while (sound && ((plus = take_token(at, "+")) || take_token(at, "-")))
        sound = take_product(at, formula, depth) &&
                add_term(formula, (struct term){.kind = plus ? TERM_ADD : TERM_SUBTRACT});
    return sound;
}
// NOLINTEND(misc-no-recursion)

bool take_formula(const char **at, struct formula *formula) {
    return take_sum(at, formula, 0);
}

static double apply(enum term_kind kind, double a, double b) {
    return kind == TERM_ADD        ? a + b
           : kind == TERM_SUBTRACT ? a - b
           : kind == TERM_MULTIPLY ? a * b
           : kind == TERM_DIVIDE   ? a / b
           : kind == TERM_MIN      ? fmin(a, b)
                                   : fmax(a, b);
}

// Each operation has its extremes where both operands are at an end, unless it divides by 0.
static struct interval combine(enum term_kind kind, struct interval a, struct interval b) {
    const double value = apply(kind, a.value, b.value);
    if (kind == TERM_DIVIDE && b.low <= 0 && b.high >= 0)
        return (struct interval){value, a.low >= 0 && b.low == 0 ? a.low / b.high : -INFINITY,
                                 INFINITY};
    const double ends[] = {apply(kind, a.low, b.low), apply(kind, a.low, b.high),
                           apply(kind, a.high, b.low), apply(kind, a.high, b.high)};
    return (struct interval){value, fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3])),
                             fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3]))};
}

struct interval formula_value(const struct formula *formula, const struct interval *values) {
    struct interval stack[FORMULA_MOST_TERMS] = {{0}};
    size_t depth = 0;
    for (size_t i = 0; i < formula->count; i++) {
        const struct term *const term = &formula->items[i];
        if (term->kind == TERM_NUMBER) {
            stack[depth++] = (struct interval){term->number, term->number, term->number};
        } else if (term->kind < TERM_ADD) {
            stack[depth++] = values[i];
        } else if (depth >= 2) {
            depth--;
            stack[depth - 1] = combine(term->kind, stack[depth - 1], stack[depth]);
        }
    }
    return stack[0];
}

bool metric_is_timed(enum metric metric) {
    return metric == METRIC_NS || metric == METRIC_CYCLES || metric_is_rate(metric);
}

size_t formula_count(const struct formula *formula, enum term_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < formula->count; i++)
        count += formula->items[i].kind == kind;
    return count;
}
