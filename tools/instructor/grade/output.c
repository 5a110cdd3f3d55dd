// Guards and finishes the files that are written.
#include "instructor/grade/output.h"

#include <sys/stat.h>

bool may_replace(const char *path, bool (*is_ours)(const char *start)) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    struct text start = {0};
    read_bytes(path, 4096, &start);
    const bool ours = start.chars && is_ours(start.chars);
    if (!ours)
        complain("cannot write %s: it is not as this tool writes one, so it may be yours; name "
                 "another file, or delete that one",
                 path);
    return ours;
}

bool finish_file(struct replacement *replacement, const char *path) {
    const char *error;
    const bool done = replacement_finish(replacement, &error);
    if (!done)
        complain("cannot write %s: %s; it is as it was, so mend that and run this again", path,
                 error);
    return done;
}

bool make_own_folder(const char *folder) {
    const char *error = mkdir(folder, 0777) == 0 || errno == EEXIST ? NULL : strerror(errno);
    if (!error && replace_file(format_string("%s/" OWN_FOLDER_STAMP, folder), "", 0, &error))
        return true;
    complain("cannot write in %s: %s; mend that, or name another place", folder, error);
    return false;
}

const char *shortened(const char *name, size_t width) {
    size_t length = 0;
    for (const char *at = name; *at; next_code(&at))
        length++;
    if (length <= width)
        return name;
    for (; length > width - 3; length--)
        next_code(&name);
    return format_string("...%s", name);
}
