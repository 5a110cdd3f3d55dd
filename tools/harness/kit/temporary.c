// A file for a lab that reads or writes one.
#include "base/temporary.h"
#include "base/number.h"
#include "harness/lab.h"

#include <unistd.h>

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
