// What `tools/lab predict` was asked about, as a listing: a lab, a C file, or an assembly file.
#ifndef SUBJECT_H
#define SUBJECT_H

#include "asm/listing.h"
#include "cli/model/mca.h"

struct subject {
    const char *path; // As it is shown.
    char lab[3];      // Its number; empty for a file.
    struct listing listing;
};

// `flags` are the compiler's, for a C file. With a `named_cpu`, a listing that a lab ships for its
// instruction set comes first. Ends the program when the subject cannot be read, or run on
// `target`.
struct subject subject_read(const char *typed, const struct strings *flags,
                            struct mca_target target, bool named_cpu);

#endif
