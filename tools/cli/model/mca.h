// Finds and runs the real llvm-mca.
#ifndef MCA_H
#define MCA_H

#include "asm/listing.h"
#include "base/process.h"

// The oldest llvm-mca known to model every CPU that the lessons name.
enum { MCA_WANTED_VERSION = 19 };

struct mca {
    char *path; // NULL when there is none.
    int version;
    char host_cpu[64]; // Empty when it does not recognise this machine.
    bool is_nearest;   // `host_cpu` stands in for a CPU that it does not recognise: see nearest.h.
};

// The one that LLVM_MCA names; else the newest of llvm-mca and llvm-mca-N on PATH.
struct mca mca_find(void);
struct strings mca_cpus(const struct mca *mca, enum isa isa);

struct mca_target {
    enum isa isa;
    const char *cpu;
};

// Unlike mca_cpus, this covers second names such as apple-m1 and grace.
bool mca_knows(const struct mca *mca, struct mca_target target);

enum mca_view { MCA_SUMMARY, MCA_TIMELINE };
struct finished mca_run(const struct mca *mca, struct mca_target target, const char *assembly,
                        int iterations, enum mca_view view);

#endif
