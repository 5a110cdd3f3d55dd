// Which lab this binary is, and what its descriptor, the struct `lab`, says.
#ifndef DESCRIPTOR_H
#define DESCRIPTOR_H

#include "common/common.h"
#include "harness/lab.h"

extern const char lab_number[]; // "03". It comes from the lab's folder, by way of the build.
extern const char lab_name[];   // "lab 03".
// Such as "AVX2", when this CPU lacks it and the lab's plain build runs instead; else NULL.
extern const char *missing_vectors;

// Ends the program at the first flaw, with what to write instead.
void validate_descriptor(void);

size_t variant_count(void);
// Its place in lab.variants; LAB_MAX_VARIANTS when there is none of that name.
size_t variant_named(const char *name);
// NULL when the lab has none.
const struct lab_variant *peak_variant(void);
// By its cannot_run. A variant that is only too slow at this size can run.
bool can_run_at(size_t variant, size_t n);
// What sums up its output; NULL when the value that it returns is checked.
lab_function *digest_of(size_t variant);

// The size of a run that is given none, on this machine.
size_t default_size(void);
// What a sweep steps: "n", or the parameter's name.
const char *swept_name(void);
// Whether the lab's parameter may have this value.
bool parameter_allows(size_t value);
// Such as "a multiple of 8 from 8 to 4096".
const char *parameter_range(void);

#endif
