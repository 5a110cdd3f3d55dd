// Return what your kernel returns, at least 1.4 times as fast. Copy its body from loops.c into
// `yours`, and then change it.
#include "mystery.h"

uint64_t yours(const struct lab_data *data) {
    return kernels[version.loop].run(data);
}
