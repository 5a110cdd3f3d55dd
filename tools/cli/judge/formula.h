// The arithmetic in a claims file, such as `1.25 * max(cycles(chain4), 1 / multiplies_per_cycle)`.
#ifndef FORMULA_H
#define FORMULA_H

#include "base/facts.h"
#include "base/results.h"

enum term_kind {
    TERM_NUMBER,
    TERM_FIGURE, // metric(variant)
    TERM_FACT,   // What the probe found, such as l1_bytes.
    TERM_SIZE,   // n, the size of the run.
    // The rest combine the two values before them.
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_MIN,
    TERM_MAX
};

struct term {
    enum term_kind kind;
    double number;
    enum fact fact;
    enum metric metric;
    char variant[NAME_LIMIT];
};

enum { FORMULA_MOST_TERMS = 64 };

// In postfix order: 2 * (3 + 4) is kept as 2 3 4 + *.
struct formula {
    struct term *items;
    size_t count, capacity;
};

// Each of these steps over what it finds at `*at`, and any spaces before it.
bool take_token(const char **at, const char *token);
bool take_name(const char **at, char name[NAME_LIMIT]);
// False for a fault, and then `*at` is near it. The caller frees formula->items in either case.
bool take_formula(const char **at, struct formula *formula);

// `values[i]` stands for term i, where that is a figure, a fact or n. The result's bounds hold
// every value that the formula takes within theirs.
struct interval formula_value(const struct formula *formula, const struct interval *values);
// A time, or a rate that is worked out from one.
bool metric_is_timed(enum metric metric);
size_t formula_count(const struct formula *formula, enum term_kind kind);

#endif
