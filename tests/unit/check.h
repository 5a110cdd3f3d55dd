// Assertions and seeded random input for the unit tests.
#ifndef CHECK_H
#define CHECK_H

#include "common/files.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_at(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
        abort();
    }
}

#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)

static inline bool near(double value, double wanted, double tolerance) {
    const bool close = fabs(value - wanted) <= tolerance * fabs(wanted);
    if (!close)
        fprintf(stderr, "got %g, wanted %g\n", value, wanted);
    return close;
}

// The same sequence in every run.
static inline size_t below(size_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % limit;
}

#define ANY(array) ((array)[below(COUNT_OF(array))])

static inline char *fixture(const char *name) {
    char *const path = format_string("tests/fixtures/%s", name);
    char *const text = read_text(path, NULL);
    CHECK(text != NULL);
    return text;
}

// A copy with a few stretches cut, repeated or replaced by characters that parsers care about.
static inline char *mutate(const char *original) {
    static const char sharp[] = "\n\n ,;:#/*\"\\()[]{}%$.-=!|019bfx\t\xC3";
    char *text = copy_string(original);
    for (size_t edits = 1 + below(6); edits > 0 && *text; edits--) {
        const size_t length = strlen(text), at = below(length), from = below(length);
        const size_t cut = below(3) ? below(2) : below(length - at) / (1 + below(20));
        char *const changed = below(2)
                                  ? format_string("%.*s%c%s", (int)at, text,
                                                  sharp[below(sizeof sharp - 1)], text + at + cut)
                                  : format_string("%.*s%.*s%s", (int)at, text, (int)below(40),
                                                  text + from, text + at + cut);
        text = changed;
    }
    return text;
}

#endif
