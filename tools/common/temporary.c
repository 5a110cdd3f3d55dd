#include "common/temporary.h"

#include "common/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

const char *temporary_folder(void) {
    const char *const chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

// On Linux, tmpfile() ignores TMPDIR.
FILE *temporary_file(void) {
    char *const path = format_string("%s/lab-XXXXXX", temporary_folder());
    const int descriptor = mkstemp(path);
    FILE *const file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!file)
        fail(STATUS_FAILED,
             "cannot make a temporary file in %s: %s; set TMPDIR to a folder that you can write to",
             temporary_folder(), strerror(errno));
    free(path);
    return file;
}

double temporary_room(void) {
    double room = TEMPORARY_LIMIT_GIB * 0x1p30;
    struct statvfs disk;
    if (statvfs(temporary_folder(), &disk) == 0 && disk.f_blocks > 0)
        room = fmin(room, (double)disk.f_bavail * (double)disk.f_frsize / 2);
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? fmin(room, (double)limit.rlim_cur) : room;
}
