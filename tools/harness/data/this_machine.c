// What lab.h offers a lab of this machine: its caches, its pages, the probe's facts, and room for a
// temporary file.
#include "common/facts.h"
#include "common/number.h"
#include "common/temporary.h"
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

int lab_temporary_file(void) {
    FILE *const file = temporary_file();
    const int descriptor = dup(fileno(file));
    if (descriptor < 0)
        lab_fail("cannot open a temporary file: %s; raise `ulimit -n`", strerror(errno));
    fclose(file);
    return descriptor;
}

void lab_limit_file(double bytes, const char *remedy) {
    static double room = -1; // Asked for once, as the lab's own file uses up free space.
    if (room < 0)
        room = temporary_room();
    if (bytes > room)
        lab_refuse("the input would take more than %s in %s (TMPDIR), where the limit is the least "
                   "of %d GiB, half the free space and `ulimit -f`; %s",
                   format_bytes(room).text, temporary_folder(), TEMPORARY_LIMIT_GIB, remedy);
}
