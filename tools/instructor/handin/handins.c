// Tells, for each name in the class's folder, whose work it is.
#include "instructor/handin/handins.h"

#include "base/files.h"
#include "cli/note/letters.h"
#include "instructor/handin/scan.h"

#include <sys/stat.h>

struct student *handins_add(struct handins *handins, const char *name, const char *id) {
    APPEND(struct student, handins,
           (struct student){printable(name), printable(id), .label = NULL});
    struct student *const student = &handins->items[handins->count - 1];
    student->keys = (struct hashes){NEW(uint64_t, 1), 1, 1};
    student->keys.items[0] = hash_string(hash_string(HASH_START, student->name), student->id);
    return student;
}

static void student_free(struct student *student) {
    handed_free(&student->files);
    free(student->keys.items);
    free(student->name);
    free(student->id);
    free(student->label);
    free(student->doubt);
    *student = (struct student){0};
}

void student_absorb(struct student *student, struct student *other) {
    for (size_t i = 0; i < other->files.count; i++)
        APPEND(struct handed, &student->files, other->files.items[i]);
    for (size_t i = 0; i < other->keys.count; i++)
        if (other->keys.items[i] != student->keys.items[0])
            APPEND(uint64_t, &student->keys, other->keys.items[i]);
    other->files.count = 0;
    student_free(other);
}

static bool has_entry(const char *folder, const char *name) {
    char *const path = format_string("%s/%s", folder, name);
    const bool exists = file_exists(path);
    free(path);
    return exists;
}

// False for a link to one.
static bool is_folder(const char *path) {
    return place_of(path, strlen(path)) == PLACE_FOLDER;
}

static bool is_download(const char *name) {
    struct download download = download_named(name);
    download_free(&download);
    return download.lms != LMS_NONE;
}

// Whether the folder, or one up to `depth` below it, is an unpacked download. One that has notes/,
// labs/ or a plain 03.md is a student's, whatever else they have put in it.
// NOLINTNEXTLINE(misc-no-recursion): `depth` ends it.
static bool holds_downloads(const char *folder, int depth) {
    struct strings names = list_folder(folder);
    bool found = false, own = false;
    for (size_t i = 0; i < names.count && !own; i++) {
        char *const path = format_string("%s/%s", folder, names.items[i]);
        if (is_download(names.items[i]))
            found = true;
        else if (is_one_of(names.items[i], "notes labs") ||
                 kind_of_name(names.items[i]) == FILE_NOTE)
            own = true;
        else if (!found && depth > 0 && is_folder(path))
            found = !strings_has(&names, "notes") && holds_downloads(path, depth - 1);
        free(path);
    }
    strings_free(&names);
    return found && !own;
}

// Blackboard's receipt starts "Name: FULL NAME (LOGIN)", which shows where the title ends.
static void correct_login(const char *path, struct download *download) {
    const size_t stem = strlen(path) - strlen(download->rest);
    char *const receipt = format_string("%.*s.txt", (int)(stem - (path[stem - 1] == '_')), path);
    char *const text = handed_text(&(struct handed){receipt, .home = strlen(receipt)});
    if (text)
        text[strcspn(text, "\n")] = '\0';
    const char *const bracket = text ? strrchr(text, '(') : NULL;
    char *const login =
        bracket ? format_string("_%.*s", (int)strcspn(bracket + 1, ")"), bracket + 1) : NULL;
    if (login && ends_with(download->student, login))
        memmove(download->student, login + 1, strlen(login));
    free(login);
    free(text);
    free(receipt);
}

static void add_download(struct handins *handins, const char *path, size_t batch) {
    struct download download = download_named(base_name(path));
    if (download.lms == LMS_BLACKBOARD && strchr(download.student, '_'))
        correct_login(path, &download);
    struct student *const student = handins_add(handins, download.student, download.id);
    student->lms = download.lms;
    student->batch = batch;
    if (!same(download.rest, ".txt"))
        scan_handin(&student->files, path, download.rest, batch, download.upload);
    download_free(&download);
}

static void add_folder(struct handins *handins, const char *path) {
    struct student *const student = handins_add(handins, base_name(path), "");
    scan_handin(&student->files, path, "", 0, (struct upload){0});
}

// `batches` are the folders to read, starting with the class's own. This may add to them.
static void read_batch(struct handins *handins, struct strings *batches, size_t batch) {
    struct strings names = list_folder(batches->items[batch]);
    for (size_t i = 0; i < names.count; i++) {
        const char *const name = names.items[i];
        char *const path = format_string("%s/%s", batches->items[batch], name);
        // A link that is not to a file counts as a student's folder, which cannot be read.
        struct stat status;
        const bool folder = stat(path, &status) != 0 || S_ISDIR(status.st_mode);
        const bool instructors =
            is_one_of(name, "__MACOSX README.md") ||
            (folder && (same(name, "markers") || has_entry(path, FEEDBACK_STAMP)) &&
             !has_entry(path, "notes"));
        if (is_download(name))
            add_download(handins, path, batch);
        else if (!instructors && is_folder(path) && holds_downloads(path, 2))
            strings_add(batches, path);
        else if (folder && !instructors)
            add_folder(handins, path);
        else if (!instructors && has_ending(name, "md zip"))
            strings_keep(&handins->strays, printable(path + strlen(handins->root) + 1));
        free(path);
    }
    strings_free(&names);
}

static const char *shown_name(const struct student *student) {
    return student->person ? student->person->details[DETAIL_NAME] : student->name;
}

static int compare_students(const void *left, const void *right) {
    const struct student *const a = left, *const b = right;
    const int by_name = strcmp(shown_name(a), shown_name(b)), by_id = strcmp(a->id, b->id);
    return by_name ? by_name : by_id ? by_id : strcmp(a->name, b->name);
}

// What tells a student from a namesake.
static const char *distinction(const struct student *student) {
    const struct person *const person = student->person;
    return person && *login_of(person)                 ? login_of(person)
           : person && *person->details[DETAIL_NUMBER] ? person->details[DETAIL_NUMBER]
                                                       : student->id;
}

void handins_arrange(struct handins *handins) {
    size_t kept = 0;
    for (size_t i = 0; i < handins->count; i++)
        if (handins->items[i].name)
            handins->items[kept++] = handins->items[i];
    handins->count = kept;
    if (kept > 1)
        qsort(handins->items, kept, sizeof *handins->items, compare_students);
    for (size_t i = 0; i < kept; i++) {
        struct student *const student = &handins->items[i];
        const char *const name = shown_name(student);
        const bool shared = (i > 0 && same(shown_name(student - 1), name)) ||
                            (i + 1 < kept && same(shown_name(student + 1), name));
        free(student->label);
        student->label = shared && *distinction(student)
                             ? format_string("%s (%s)", name, distinction(student))
                             : copy_string(name);
    }
}

// A download has an entry for each file, so one student may have been met many times.
static void merge_repeats(struct handins *handins) {
    handins_arrange(handins);
    for (size_t first = 0, i = 1; i < handins->count; i++)
        if (compare_students(&handins->items[first], &handins->items[i]) == 0)
            student_absorb(&handins->items[first], &handins->items[i]);
        else
            first = i;
    handins_arrange(handins);
}

// A checkout has notes/, and a folder of notes has files such as 03.md; neither has students.
static bool is_one_students(const char *root) {
    struct strings names = list_folder(root);
    bool notes = false, folders = false, students = false;
    for (size_t i = 0; i < names.count && !students; i++) {
        char *const path = format_string("%s/%s", root, names.items[i]);
        const bool folder = is_folder(path);
        students = is_download(names.items[i]) || has_entry(path, "notes") ||
                   (folder && holds_downloads(path, 0));
        folders |= folder;
        notes |= kind_of_name(names.items[i]) == FILE_NOTE;
        free(path);
    }
    const bool one = !students && (strings_has(&names, "notes") || (notes && !folders));
    strings_free(&names);
    return one;
}

struct handins handins_read(const char *folder, bool single) {
    struct handins handins = {.root = realpath(folder, NULL)};
    if (!handins.root || !is_folder(handins.root))
        fail(STATUS_USAGE,
             "cannot read %s: %s; give the folder that holds the class's work, unpacked", folder,
             handins.root ? "it is not a folder" : strerror(errno));
    handins.single = single || is_one_students(handins.root);
    struct strings batches = {0};
    if (handins.single)
        add_folder(&handins, handins.root);
    else
        strings_add(&batches, handins.root);
    for (size_t batch = 0; batch < batches.count; batch++)
        read_batch(&handins, &batches, batch);
    strings_free(&batches);
    merge_repeats(&handins);
    return handins;
}

void handins_free(struct handins *handins) {
    for (size_t i = 0; i < handins->count; i++)
        student_free(&handins->items[i]);
    free(handins->items);
    free(handins->root);
    strings_free(&handins->strays);
}
