// What lab.h tells a lab about the machine: its caches, its pages and the probe's facts.
#include "base/facts.h"
#include "base/machine.h"
#include "harness/lab.h"
#include "harness/run/relaunch.h"

#include <unistd.h>

static size_t known(double fact) {
    return fact > 0 ? (size_t)fact : 0;
}

// Read once, so that every size of a run has the same answer, whichever core it is on.
struct lab_cache lab_cache(int level) {
    static struct lab_cache caches[CACHE_LEVELS + 1];
    static bool read[CACHE_LEVELS + 1];
    if (level < 1 || level > CACHE_LEVELS)
        return (struct lab_cache){0};
    if (!read[level]) {
        const struct cache cache = machine_cache(level);
        caches[level] =
            (struct lab_cache){known(cache.bytes), known(cache.ways), known(cache.line)};
        read[level] = true;
    }
    return caches[level];
}

size_t lab_page_bytes(void) {
    static size_t bytes;
    if (bytes == 0)
        bytes = (size_t)sysconf(_SC_PAGESIZE);
    return bytes;
}

double lab_fact(enum fact fact) {
    static struct facts facts;
    static bool read;
    if (!read)
        facts = facts_load(bin_folder());
    read = true;
    return facts.of[fact].value > 0 ? facts.of[fact].value : 0;
}
