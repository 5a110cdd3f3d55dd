// Chooses among a student's files, and reads them.
#include "cli/handin/handed.h"

#include "cli/handin/zip.h"
#include "common/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char link_leaves[] = "it is a link that leaves the student's hand-in; ask for the file itself";

enum place place_of(const char *path, size_t home) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return PLACE_FILE;
    if (!S_ISLNK(status.st_mode))
        return S_ISDIR(status.st_mode) ? PLACE_FOLDER : PLACE_FILE;
    char *const real = realpath(path, NULL);
    const bool inside = real && strncmp(real, path, home) == 0 && (real[home] == '/' || !real[home]);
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

const char *handed_bytes(const struct handed *file, size_t limit,
                         struct text *bytes) {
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

// The later upload, or else the plainer name.
static const struct handed *better(const struct handed *a, const struct handed *b) {
    if (!a || a->upload.order != b->upload.order)
        return a && a->upload.order > b->upload.order ? a : b;
    return strlen(b->name) < strlen(a->name) ? b : a;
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

struct sources handed_sources(const struct handed_files *files,
                              const struct lab_folder *lab, enum task task) {
    const int number = (int)strtol(lab->number, NULL, 10);
    const struct handed *const own = handed_code(files, task, number);
    struct sources sources = {0};
    char *text = own ? handed_text(own) : NULL;
    if (!text)
        return sources;
    strings_keep(&sources.names, format_string("%s.c", task_name(task)));
    strings_keep(&sources.texts, text);
    for (const struct handed *file = files->items; file < files->items + files->count; file++) {
        if (file->kind == FILE_HELPER && file->batch == own->batch &&
            lab_of(files, file) == number && !strings_has(&sources.names, file->name) &&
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

const struct handed *handed_picture(const struct handed_files *files, const char *name) {
    const struct handed *best = NULL;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].kind == FILE_PICTURE && is_copy_of(files->items[i].name, name))
            best = better(best, &files->items[i]);
    return best;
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
