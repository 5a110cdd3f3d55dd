// What llvm-mca expects of a loop with no branch or call inside it, when every load hits.
#ifndef PROFILE_CORE_H
#define PROFILE_CORE_H

#include "cli/model/mca.h"
#include "profile/code.h"

// Cycles an iteration. Both are NAN when llvm-mca is missing, or refuses the code.
struct core_cost {
    double cycles;     // With each instruction waiting for its inputs.
    double throughput; // If none had to wait.
};

struct core_cost core_cost_of(const struct mca *mca, const struct code *code, struct stretch loop);

#endif
