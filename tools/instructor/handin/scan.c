// Walks one student's folder or zip.
#include "instructor/handin/scan.h"

#include "base/files.h"
#include "instructor/handin/zip.h"

#include <strings.h>

// An unpacked archive adds a level or two of folders. A whole course has under 300 files that
// count.
enum { DEEPEST = 4, MOST_FROM_A_ZIP = 300 };

struct scan {
    struct handed_files *files;
    size_t home, batch;
    struct upload upload;
};

// A note with a name such as mine.md still opens with "# Lab 03".
static void name_by_title(struct handed *file) {
    char *const text = handed_text(file);
    const char *const title =
        text && strcasestr(text, "student") ? strcasestr(text, "# lab ") : NULL;
    char *const words = title ? copy_span(title + 2, strcspn(title + 2, "\n")) : NULL;
    if (words && lab_in_name(words) >= 0) {
        file->kind = FILE_NOTE;
        file->lab = lab_in_name(words);
    }
    free(words);
    free(text);
}

// `folder` is the name of the one that holds the file, which for code may be its lab's.
static struct handed *add_file(const struct scan *scan, const char *path, const char *member,
                               const char *folder, const char *given_name) {
    char *const name = without_uuid(given_name);
    struct handed file = {copy_string(path),
                          scan->home,
                          member ? copy_string(member) : NULL,
                          name,
                          kind_of_name(name),
                          lab_in_name(name),
                          scan->batch,
                          scan->upload,
                          .fault = NULL};
    // A lab's folder is 03-chains or lab3, where a download's may start with any number.
    file.in_lab_folder = has_ending(name, "c h") &&
                         (strspn(folder, "0123456789") == 2 || !strncasecmp(folder, "lab", 3)) &&
                         lab_in_name(folder) >= 0;
    if (file.in_lab_folder)
        file.lab = lab_in_name(folder);
    // In a checkout, exercise-old.c is not the exercise.
    if (has_ending(name, "c") && strspn(folder, "0123456789") == 2 &&
        !is_one_of(name, "exercise.c challenge.c") && folder[2] == '-' && folder[3] >= 'a')
        file.kind = FILE_HELPER;
    const bool code = file.kind == FILE_EXERCISE || file.kind == FILE_CHALLENGE;
    if (file.kind == FILE_OTHER && has_ending(name, "md markdown txt") &&
        strcasecmp(folder, "notes") != 0 && !is_one_of(name, "README.md explained.md example.md"))
        name_by_title(&file);
    if (member && (code || file.kind == FILE_NOTE))
        file.fault = zip_read(path, member, &file.bytes);
    APPEND(struct handed, scan->files, file);
    return &scan->files->items[scan->files->count - 1];
}

// Lists a file or a folder without looking into it. FILE_OTHER is for what may be or hold a note.
static void add_unread(const struct scan *scan, const char *path, enum file_kind kind,
                       const char *why) {
    const char *const name = base_name(path);
    APPEND(struct handed, scan->files,
           (struct handed){copy_string(path), scan->home, NULL, copy_string(name), kind,
                           kind_of_name(name) == FILE_NOTE ? lab_in_name(name) : -1, scan->batch,
                           scan->upload, .fault = why});
}

static void add_misplaced(const struct scan *scan, const char *path) {
    add_unread(scan, path, kind_of_name(base_name(path)) == FILE_NOTE ? FILE_OTHER : FILE_ASIDE,
               "only notes/, and the C files of each lab in labs/, are read; look at it yourself");
}

// Whether a file in a lab's folder may be one that the student wrote.
static bool is_students_source(const char *name) {
    return has_ending(name, "c h");
}

// Whether the course put the file in that lab's folder, as it does a lesson.
static bool came_with_lab(const char *folder, const char *name) {
    if (is_one_of(name, "README.md explained.md note.md build.sh kernel.c challenge-lab.c "
                        "diagram.svg plot.svg"))
        return true;
    char *const path = format_string("labs/%s/%s", folder, name);
    const bool ours = !is_students_source(name) && is_of_course(path);
    free(path);
    return ours;
}

// The member's path between slashes, as in /course/notes/03.md. The caller frees it.
static char *slashed(const char *member) {
    char *const path = format_string("/%s", member + (starts_with(member, "./") ? 2 : 0));
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return path;
}

// A zip of a whole checkout has lessons, templates and built files too, none of which is wanted.
static void scan_zip(const struct scan *scan, const char *path, const char *name) {
    struct strings members = {0};
    const char *fault = path_hazard(path, scan->home);
    fault = fault ? fault : zip_list(path, &members);
    const size_t before = scan->files->count;
    for (size_t i = 0; i < members.count; i++) {
        if (scan->files->count == before + MOST_FROM_A_ZIP) {
            add_unread(scan, path, FILE_OTHER, "only its first 300 files are read; unpack it");
            break;
        }
        char *const inner = slashed(members.items[i]), *const slash = strrchr(inner, '/');
        const bool of_course = strstr(inner, "/expected/") || strstr(inner, "/tools/") ||
                               strstr(inner, "/docs/") || strstr(inner, "/bin/") ||
                               strstr(inner, "/tests/");
        const bool in_labs = strstr(inner, "/labs/") && !strstr(inner, "/notes/");
        const bool hidden = strstr(inner, "/.") || strstr(inner, "/__MACOSX/");
        *slash = '\0';
        if (slash[1] && !of_course && !hidden &&
            !(in_labs && came_with_lab(base_name(inner), slash + 1)))
            add_file(scan, path, members.items[i], base_name(inner), slash + 1);
        free(inner);
    }
    if (scan->files->count == before)
        add_file(scan, path, NULL, "", name)->fault = fault;
    strings_free(&members);
}

// Nothing for a file, or for a link that leaves the hand-in.
static struct strings list_inside(const struct scan *scan, const char *path) {
    const enum place place = place_of(path, scan->home);
    if (place == PLACE_OUTSIDE)
        add_unread(scan, path, FILE_ASIDE, link_leaves);
    return place == PLACE_FOLDER || place == PLACE_LINKED_FOLDER ? list_folder(path)
                                                                 : (struct strings){0};
}

static void scan_labs(const struct scan *scan, const char *labs) {
    struct strings names = list_inside(scan, labs);
    for (size_t i = 0; i < names.count; i++) {
        char *const folder = format_string("%s/%s", labs, names.items[i]);
        struct strings files = list_inside(scan, folder);
        for (size_t j = 0; j < files.count; j++) {
            if (came_with_lab(names.items[i], files.items[j]))
                continue;
            char *const path = format_string("%s/%s", folder, files.items[j]);
            if (is_students_source(files.items[j]))
                add_file(scan, path, NULL, names.items[i], files.items[j]);
            else
                add_misplaced(scan, path);
            free(path);
        }
        strings_free(&files);
        free(folder);
    }
    strings_free(&names);
}

// Returns whether `path` is a folder to look into.
static bool scan_entry(const struct scan *scan, const char *path, const char *folder,
                       const char *name) {
    const enum file_kind kind = kind_of_name(name);
    const enum place place = kind == FILE_OTHER ? place_of(path, scan->home) : PLACE_FILE;
    const bool vital = !*folder || strcasecmp(name, "notes") == 0;
    if (kind == FILE_ZIP)
        scan_zip(scan, path, name);
    else if (place == PLACE_FOLDER || (place == PLACE_LINKED_FOLDER && vital))
        return true;
    else
        add_file(scan, path, NULL, folder, name)->fault =
            place == PLACE_OUTSIDE && vital ? link_leaves : NULL;
    return false;
}

// A folder that has notes/ is a checkout, in which only that and the labs' code matter.
static void scan_folder(const struct scan *scan, const char *folder, struct strings *deeper) {
    struct strings names = list_folder(folder);
    const char *notes = NULL;
    for (size_t i = 0; i < names.count; i++)
        notes = strcasecmp(names.items[i], "notes") == 0 ? names.items[i] : notes;
    for (size_t i = 0; i < names.count; i++) {
        const char *const name = names.items[i];
        char *const path = format_string("%s/%s", folder, name);
        const bool wanted = !notes || name == notes || kind_of_name(name) == FILE_EXERCISE ||
                            kind_of_name(name) == FILE_CHALLENGE;
        if (same(name, "labs"))
            scan_labs(scan, path);
        else if (!wanted && !is_of_course(name))
            add_misplaced(scan, path);
        else if (wanted && !same(name, "__MACOSX") &&
                 scan_entry(scan, path, base_name(folder), name))
            strings_add(deeper, path);
        free(path);
    }
    strings_free(&names);
}

void scan_handin(struct handed_files *files, const char *path, const char *name, size_t batch,
                 struct upload upload) {
    const struct scan scan = {files, strlen(path), batch, upload};
    struct strings level = {0};
    if (scan_entry(&scan, path, "", name))
        strings_add(&level, path);
    for (int depth = 0; depth < DEEPEST; depth++) {
        struct strings deeper = {0};
        for (size_t i = 0; i < level.count; i++)
            scan_folder(&scan, level.items[i], &deeper);
        strings_free(&level);
        level = deeper;
    }
    for (size_t i = 0; i < level.count; i++)
        add_unread(&scan, level.items[i], FILE_OTHER,
                   "it lies too many folders deep; move its files up");
    strings_free(&level);
}
