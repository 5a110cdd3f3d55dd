// Sizes as users type them, and numbers as tables show them.
#ifndef NUMBER_H
#define NUMBER_H

#include "common/common.h"

// Accepts digits and an optional K, M or G (powers of 1024, either case). Refuses 0 and overflow.
bool parse_size(const char *string, size_t *size);

// The same, but it accepts 0.
bool parse_count(const char *string, size_t *count);

// The double whose bits these are.
double real_of(uint64_t bits);

// Returned by value, so that it can stand in a printf call.
struct digits {
    char text[48];
};

// At least `significant` digits, with no exponent at any ordinary size. Empty for NAN: a number
// that was not measured is absent.
struct digits format_number(double value, int significant);
struct digits format_bytes(double bytes);

#endif
