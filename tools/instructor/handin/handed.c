// Chooses among a student's files, and reads them.
#include "instructor/handin/handed.h"

#include "base/files.h"
#include "cli/note/letters.h"
#include "instructor/handin/zip.h"

#include <sys/stat.h>

const char link_leaves[] =
    "it is a link that leaves the student's hand-in; ask for the file itself";

enum place place_of(const char *path, size_t home) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return PLACE_FILE;
    if (!S_ISLNK(status.st_mode))
        return S_ISDIR(status.st_mode) ? PLACE_FOLDER : PLACE_FILE;
    char *const real = realpath(path, NULL);
    const bool inside =
        real && strncmp(real, path, home) == 0 && (real[home] == '/' || !real[home]);
    free(real);
    if (!inside)
        return PLACE_OUTSIDE;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? PLACE_LINKED_FOLDER : PLACE_FILE;
}

// The folders on the way were checked as they were listed.
const char *path_hazard(const char *path, size_t home) {
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode))
        return NULL;
    if (place_of(path, home) == PLACE_OUTSIDE)
        return link_leaves;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode)
               ? NULL
               : "it is a folder or a device, not a file; ask for the file itself";
}

const char *handed_bytes(const struct handed *file, size_t limit, struct text *bytes) {
    const char *fault = file->fault ? file->fault : path_hazard(file->path, file->home);
    if (!fault && file->bytes.chars)
        text_add(bytes, file->bytes.chars, file->bytes.length);
    else if (!fault && file->member)
        fault = zip_read(file->path, file->member, bytes);
    else if (!fault && read_bytes(file->path, limit, bytes) != 0 && bytes->length <= limit)
        fault = strerror(errno);
    if (fault || bytes->length <= limit)
        return fault;
    static char too_large[80];
    snprintf(too_large, sizeof too_large,
             "it is larger than the limit of %zu KiB; ask for a smaller one", limit >> 10);
    return too_large;
}

char *handed_text(const struct handed *file) {
    struct text bytes = {0};
    char *const text = handed_bytes(file, (size_t)NOTE_LIMIT_KIB << 10, &bytes)
                           ? NULL
                           : decode_text((const unsigned char *)bytes.chars, bytes.length);
    free(bytes.chars);
    return text ? as_utf8(text) : NULL;
}

const char *handed_text_fault(const struct handed *file) {
    struct text bytes = {0};
    const char *const fault = handed_bytes(file, (size_t)NOTE_LIMIT_KIB << 10, &bytes);
    free(bytes.chars);
    return fault ? fault : "it is a binary file, not text; ask for the file itself";
}

struct note handed_note(const struct handed *file, const struct note *template) {
    struct text bytes = {0};
    const char *const fault = handed_bytes(file, (size_t)NOTE_LIMIT_KIB << 10, &bytes);
    const struct note note = fault ? (struct note){.fault = copy_string(fault)}
                                   : note_parse(bytes.chars, bytes.length, template);
    free(bytes.chars);
    return note;
}

struct note handed_note_lines(const struct handed *file) {
    return file->member || path_hazard(file->path, file->home)
               ? handed_note(file, &(struct note){0})
               : note_read_lines(file->path);
}

// Compares the numbers in the folders that hold two hand-ins, so "Week 10" comes after "week-9".
static double weeks_after(const struct handed *a, const struct handed *b) {
    const char *at[] = {a->path, b->path}, *ends[] = {a->path + a->home, b->path + b->home};
    for (double numbers[2];;) {
        for (size_t i = 0; i < 2; i++) {
            char *end;
            at[i] += strcspn(at[i], "0123456789");
            if (at[i] >= ends[i] || !memchr(at[i], '/', (size_t)(ends[i] - at[i])))
                return 0;
            numbers[i] = (double)strtoull(at[i], &end, 10);
            at[i] = end;
        }
        if (numbers[0] != numbers[1])
            return numbers[0] - numbers[1];
    }
}

static double saved_at(const struct handed *file) {
    struct stat status;
    return lstat(file->path, &status) == 0 ? (double)status.st_mtime : 0;
}

// The later upload, or else the plainer name. Moodle's names have no date, so its downloads go by
// their folders' numbers, then by its own, and then by the files' dates.
static const struct handed *better(const struct handed *a, const struct handed *b) {
    if (!a)
        return b;
    const bool weekly = a->upload.weekly && b->upload.weekly && a->batch != b->batch;
    double later = weekly ? weeks_after(b, a) : 0;
    later = later != 0 ? later : b->upload.order - a->upload.order;
    later = later != 0 || !weekly ? later : saved_at(b) - saved_at(a);
    return (later != 0 ? later > 0 : strlen(b->name) < strlen(a->name)) ? b : a;
}

// A bare exercise.c is for the lab whose note came with it, if only one did.
static int lab_of(const struct handed_files *files, const struct handed *file) {
    int lab = file->lab;
    for (size_t i = 0; file->lab < 0 && i < files->count; i++) {
        const struct handed *const note = &files->items[i];
        if (note->kind != FILE_NOTE || note->batch != file->batch)
            continue;
        if (lab >= 0 && lab != note->lab)
            return -1;
        lab = note->lab;
    }
    return lab;
}

const struct handed *handed_for(const struct handed_files *files, enum file_kind kind, int lab,
                                size_t *count) {
    const struct handed *best = NULL;
    *count = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].kind == kind && lab_of(files, &files->items[i]) == lab) {
            best = better(best, &files->items[i]);
            ++*count;
        }
    }
    return best;
}

const struct handed *handed_code(const struct handed_files *files, enum task task, int lab) {
    size_t rivals;
    return handed_for(files, task == TASK_EXERCISE ? FILE_EXERCISE : FILE_CHALLENGE, lab, &rivals);
}

// The name goes to make, so it must be a plain one.
static bool is_helper(const struct handed *file, const struct lab_folder *lab) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    char *const ours = lab_path(lab, file->name);
    const bool helper = !file->name[strspn(file->name, plain)] && !file_exists(ours);
    free(ours);
    return helper;
}

static bool goes_with(const struct handed_files *files, const struct handed *file,
                      const struct handed *code) {
    return code && file->kind == FILE_HELPER && file->batch == code->batch &&
           lab_of(files, file) == lab_of(files, code);
}

// Of those with the same name as `file`.
static const struct handed *latest_helper(const struct handed_files *files,
                                          const struct handed *file, const struct handed *code) {
    const struct handed *best = NULL;
    for (const struct handed *other = files->items; other < files->items + files->count; other++)
        if (same(other->name, file->name) && goes_with(files, other, code))
            best = better(best, other);
    return best;
}

struct sources handed_sources(const struct handed_files *files, const struct lab_folder *lab,
                              enum task task) {
    const int number = (int)strtol(lab->number, NULL, 10);
    const struct handed *const own = handed_code(files, task, number);
    struct sources sources = {0};
    char *text = own ? handed_text(own) : NULL;
    if (!text)
        return sources;
    strings_keep(&sources.names, format_string("%s.c", task_name(task)));
    strings_keep(&sources.texts, text);
    for (const struct handed *file = files->items; file < files->items + files->count; file++) {
        if (goes_with(files, file, own) && latest_helper(files, file, own) == file &&
            is_helper(file, lab) && (text = handed_text(file))) {
            strings_add(&sources.names, file->name);
            strings_keep(&sources.texts, text);
        }
    }
    return sources;
}

void sources_free(struct sources *sources) {
    strings_free(&sources->names);
    strings_free(&sources->texts);
}

static const struct lab_folder *lab_among(const struct labs *labs, int number) {
    for (size_t i = 0; i < labs->count; i++)
        if (10 * (labs->items[i].number[0] - '0') + labs->items[i].number[1] - '0' == number)
            return &labs->items[i];
    return NULL;
}

// Whether the file was uploaded with notes, none of which is for one of `labs`.
static bool came_with_others(const struct handed_files *files, const struct handed *file,
                             const struct labs *labs) {
    bool others = false;
    for (const struct handed *note = files->items; note < files->items + files->count; note++) {
        if (note->kind != FILE_NOTE || note->batch != file->batch ||
            note->upload.date != file->upload.date)
            continue;
        if (lab_among(labs, note->lab))
            return false;
        others = true;
    }
    return others;
}

static size_t shared_folders(const char *a, const char *b) {
    size_t folders = 0;
    for (; a && b && *a && *a == *b; a++, b++)
        folders += *a == '/';
    return folders;
}

static double closeness(const struct handed *note, const struct handed *file) {
    return (double)(shared_folders(file->path, note->path) +
                    (same(file->path, note->path) ? 1 + shared_folders(file->member, note->member)
                                                  : 0));
}

// Positive when `a` is nearer to the note than `b` is: by its folder or zip, or else by the order
// of upload.
static double nearer(const struct handed *note, const struct handed *a, const struct handed *b) {
    const double closer = closeness(note, a) - closeness(note, b);
    return closer != 0 ? closer
                       : fabs(b->upload.order - note->upload.order) -
                             fabs(a->upload.order - note->upload.order);
}

// 03.svg says whose it is, so its latest upload counts. Any lab may have a plot.svg.
const struct handed *handed_picture(const struct handed_files *files, const struct handed *note,
                                    const char *name) {
    struct lab_folder lab = {
        .number = {(char)('0' + note->lab / 10), (char)('0' + note->lab % 10)}};
    const struct handed *best = NULL;
    name += starts_with(name, "./") ? 2 : 0;
    for (const struct handed *file = files->items; file < files->items + files->count; file++) {
        if (file->kind != FILE_PICTURE || !is_copy_of(file->name, name))
            continue;
        const bool named = file->lab == note->lab;
        if (!named && came_with_others(files, file, &(struct labs){&lab, 1, 0}))
            continue;
        const double nearness = best && !named ? nearer(note, file, best) : 0;
        best = nearness > 0 ? file : nearness < 0 ? best : better(best, file);
    }
    return best;
}

bool is_of_course(const char *name) {
    char *const path = format_string("%s/%s", course_root(), name);
    const bool ours =
        is_one_of(name, "README.md example.md example.svg dist __MACOSX") || file_exists(path);
    free(path);
    return ours;
}

char *handed_place(const struct handed *file, const char *root) {
    const char *const path = file->path + strlen(root);
    char *const place = format_string("%s%s%s", path + (*path == '/'), file->member ? "/" : "",
                                      file->member ? file->member : "");
    char *const plain = printable(place);
    free(place);
    return plain;
}

static char *superseded_by(const struct handed *used, const struct handed *file) {
    return used == file ? NULL : copy_string("a later upload, or a plainer name, takes its place");
}

static char *helper_unused(const struct handed_files *files, const struct handed *file,
                           const struct lab_folder *lab) {
    if (lab_has(lab, file->name))
        return file->in_lab_folder ? NULL
                                   : copy_string("the course's own file of that name is used");
    if (!is_helper(file, lab))
        return copy_string("a helper's name may have only letters, digits, _ and -; rename it");
    for (enum task task = 0; task < TASK_COUNT; task++) {
        const struct handed *const code = handed_code(files, task, lab_of(files, file));
        if (goes_with(files, file, code))
            return superseded_by(latest_helper(files, file, code), file);
    }
    return format_string(
        "it came with no exercise.c that is used; if it is the exercise, call it %s-exercise.c",
        lab->number);
}

char *handed_unused(const struct handed_files *files, const struct handed *file,
                    const struct labs *labs) {
    size_t rivals;
    const int number = lab_of(files, file);
    const struct lab_folder *const lab = lab_among(labs, number);
    if (file->shown || (!lab && (file->kind == FILE_NOTE || file->in_lab_folder)) ||
        (!lab && (number < 0 ? came_with_others(files, file, labs)
                             : handed_for(files, FILE_NOTE, number, &rivals) != NULL)))
        return NULL;
    if (file->kind == FILE_PICTURE || file->kind >= FILE_ZIP)
        return is_of_course(file->name) && !file->fault
                   ? NULL
                   : copy_string(file->fault ? file->fault
                                 : file->kind == FILE_PICTURE
                                     ? "no note that is graded shows it"
                                     : "it is not a note, C code or an SVG; look at it yourself");
    if (!lab && number >= 0)
        return format_string("its name says lab %02d, for which there is no note; correct the name",
                             number);
    if (!lab)
        return copy_string("nothing tells its lab; put the number first, as in 03-exercise.c");
    return file->kind == FILE_HELPER
               ? helper_unused(files, file, lab)
               : superseded_by(handed_for(files, file->kind, number, &rivals), file);
}

void handed_free(struct handed_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        free(files->items[i].path);
        free(files->items[i].member);
        free(files->items[i].name);
        free(files->items[i].bytes.chars);
    }
    free(files->items);
}
