// Which lab this binary is, and simple questions about its descriptor.
#ifndef IDENTITY_H
#define IDENTITY_H

#include "base/base.h"
#include "harness/lab.h"

extern const char lab_number[]; // "03". It comes from the lab's folder, by way of the build.
extern const char lab_name[];   // "lab 03".
// Such as "AVX2", when this CPU lacks it and the lab's plain build runs instead; else NULL.
extern const char *missing_vectors;

size_t variant_count(void);
// Its place in lab.variants; LAB_MAX_VARIANTS when there is none of that name.
size_t variant_named(const char *name);
// NULL when the lab has none.
const struct lab_variant *peak_variant(void);

#endif
