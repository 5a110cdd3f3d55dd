// Which of llvm-mca's models to use for this machine, and how well it fits.
//
// A model may be of another core than the one at hand: llvm-mca 19 knows the name znver5 but gives
// it Zen 4's one multiplier, where the core has three. So a model is put through the same tests as
// the machine was by `tools/lab probe`, and the two sets of facts are compared.
#ifndef NEAREST_H
#define NEAREST_H

#include "cli/model/mca.h"

// As mca_find. When llvm-mca does not recognise this CPU, `host_cpu` is the model whose units are
// nearest to those measured, and `is_nearest` is set. Finding it takes a few seconds, once.
struct mca mca_for_this_machine(void);

// The units in which this machine beats the model of `host_cpu`, as in "it starts 3.0 multiplies a
// cycle, and the model 1.0". NULL when there is none.
char *units_beyond_model(const struct mca *mca);

#endif
