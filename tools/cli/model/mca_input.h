// Regions of a listing, written as one input for llvm-mca.
#ifndef MCA_INPUT_H
#define MCA_INPUT_H

#include "cli/model/mca.h"
#include "cli/model/regions.h"

struct mca_input {
    char *text;
    struct { // For each line of the text, the line of the listing that it came from.
        size_t *items;
        size_t count, capacity;
    } lines;
};

struct mca_input mca_input_for(const struct listing *listing, const struct region *regions,
                               size_t count);
// llvm-mca loses track of markers round what .rept or .irp repeats. One region alone gets none.
bool needs_own_input(const struct listing *listing, const struct region *region);
void mca_input_free(struct mca_input *input);

// The instructions that llvm-mca would play, with each that .rept or .irp repeats counted every
// time. INFINITY when the number of repeats cannot be worked out.
double count_played(const struct mca *mca, const struct listing *listing, struct range range);

#endif
