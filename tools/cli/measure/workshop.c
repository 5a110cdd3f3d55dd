#include "cli/measure/workshop.h"

#include "base/files.h"
#include "base/process.h"
#include "cli/course.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

// Each is bin/.build/measure.HOST.PID, as several machines may share a home folder.
static char *prefix(void) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    return format_string("measure.%s.", host);
}

// Removes this process's folder, and those of processes that have ended.
static void clear_away(void) {
    char *const parent = format_string("%s/bin/.build", course_root()), *const start = prefix();
    struct strings names = list_folder(parent);
    for (size_t i = 0; i < names.count; i++) {
        const pid_t owner = starts_with(names.items[i], start)
                                ? (pid_t)strtol(names.items[i] + strlen(start), NULL, 10)
                                : 0;
        if (owner <= 0 || (owner != getpid() && (kill(owner, 0) == 0 || errno != ESRCH)))
            continue;
        char *const path = format_string("%s/%s", parent, names.items[i]);
        run_attached((const char *[]){"rm", "-rf", path, NULL});
        free(path);
    }
    strings_free(&names);
    free(start);
    free(parent);
}

char *workshop_path(const char *name) {
    static char *folder;
    if (!folder) {
        char *const start = prefix();
        folder = format_string("%s/bin/.build/%s%ld", course_root(), start, (long)getpid());
        free(start);
        if (mkdir(folder, 0700) != 0 && errno != EEXIST)
            fail(STATUS_FAILED,
                 "cannot make %s: %s; use a copy of the course that you can write to", folder,
                 strerror(errno));
        atexit(clear_away);
    }
    return format_string("%s/%s", folder, name);
}

char *workshop_write(const char *name, const char *text) {
    char *const path = workshop_path(name);
    FILE *const file = fopen(path, "w");
    if (!file || fputs(text, file) == EOF || fclose(file) != 0)
        fail(STATUS_FAILED, "cannot write %s: %s; make room there", path, strerror(errno));
    return path;
}
