// Linked only into a lab that was built twice, with wide vectors and without. Before main() starts,
// it makes `lab` the build that this CPU can run: a cluster's nodes may be older than the one that
// built the binary.
#define lab lab_wide
#include "harness/request/descriptor.h"
#undef lab

extern const struct lab_wide lab_plain;
struct lab_wide lab; // Everything else sees it as const, and reads it only after this has run.

__attribute__((constructor)) static void choose_build(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        missing_vectors = "AVX2";
#endif
#ifdef NEEDS_AVX512
    if (!missing_vectors && !__builtin_cpu_supports("avx512f"))
        missing_vectors = "AVX-512";
#endif
    lab = missing_vectors ? lab_plain : lab_wide;
}
