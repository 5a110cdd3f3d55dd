#include "common/temporary.h"

#include "common/files.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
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

// A folder is PARENT/lab-scratch.HOST.PID.XXXXXX, as several machines may share a home folder.
static const char *scratch_prefix(void) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    return format_string("lab-scratch.%s.", host);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

// A function that runs at exit takes no parameter, and the arena of that moment may be gone.
static char scratch_parent[PATH_MAX];

static void remove_scratch_folders(void) {
    const struct strings names = list_folder(scratch_parent);
    const char *const prefix = scratch_prefix();
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = format_string("%s/%s", scratch_parent, names.items[i]);
        const pid_t owner = starts_with(names.items[i], prefix)
                                ? (pid_t)strtol(names.items[i] + strlen(prefix), NULL, 10)
                                : 0;
        struct stat status;
        if (owner > 0 && lstat(path, &status) == 0 && status.st_uid == geteuid() &&
            (owner == getpid() || (kill(owner, 0) != 0 && errno == ESRCH)))
            nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

char *scratch_folder(const char *parent, const char **error) {
    char *const path = format_string("%s/%s%ld.XXXXXX", parent, scratch_prefix(), (long)getpid());
    if (!mkdtemp(path)) {
        set_error(error, "%s", strerror(errno));
        return NULL;
    }
    if (!*scratch_parent)
        atexit(remove_scratch_folders);
    snprintf(scratch_parent, sizeof scratch_parent, "%s", parent);
    return path;
}
