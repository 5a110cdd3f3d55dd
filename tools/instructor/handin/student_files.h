// The files that one student handed in, loose, in folders or in a zip, and how to read them safely.
// A hand-in is one folder or file in the class's folder. No link that leaves it is ever followed.
#ifndef STUDENT_FILES_H
#define STUDENT_FILES_H

#include "cli/note/note.h"
#include "instructor/handin/file_names.h"

struct student_file {
    const char *path;
    size_t handin_length; // So many bytes of `path` are the hand-in's own path, which has no links.
    const char *member;   // Its path inside the zip at `path`, or NULL.
    const char *name;     // What the student called it.
    enum file_kind kind;
    int lab;      // -1 when nothing tells.
    size_t batch; // Which of the class's downloads it came in.
    struct upload upload;
    const char *unreadable; // Why this zip or folder cannot be looked into, or NULL.
    bool in_lab_folder;     // Code that lies in a folder such as 03-chains.
    bool shown;             // A picture that a note has asked for.
    struct text bytes;      // Of a note or of code in a zip, so that unzip runs once for it.
};

struct student_files {
    struct student_file *items;
    size_t count, capacity;
};

enum path_kind { PATH_FILE, PATH_FOLDER, PATH_LINKED_FOLDER, PATH_LINK_OUT };
enum path_kind kind_of_path(const char *path, size_t handin_length);
// What `unreadable` says of a link that leaves the hand-in.
extern const char link_out_message[];
bool is_link_out(const struct student_file *file);
// Whether a checkout of the course has that path, or that name in notes/, before any work.
bool is_course_file(const char *name);
// Its path from the class's folder, which `root` is, and within any zip.
const char *path_in_class(const struct student_file *file, const char *root);
// 3 for lab 03.
int number_of_lab(const struct lab_folder *lab);

// The latest upload of a kind for a lab, or NULL. Unless `uploads` is NULL, it gets their count.
const struct student_file *latest_file(const struct student_files *files, enum file_kind kind,
                                       int lab, size_t *uploads);
const struct student_file *latest_code(const struct student_files *files, enum task task, int lab);
// The picture that `note` means by `name`, or NULL. A path that a note gives is never opened.
const struct student_file *picture_file(const struct student_files *files,
                                        const struct student_file *note, const char *name);
// Why a file counts for nothing, with the remedy. NULL when it counts, when it is the course's own,
// or when it is for a lab other than `labs`.
const char *unused_reason(const struct student_files *files, const struct student_file *file,
                          const struct labs *labs);

// A zip is read with the real `unzip`. Nothing is unpacked to the disk, so a link or a path such as
// ../../x in the archive can do no harm. A member that is cut off at 1 MiB counts as damaged.
bool zip_list(const char *zip, size_t handin_length, struct strings *members, const char **error);
bool zip_read(const char *zip, const char *member, struct text *bytes, const char **error);

// Adds the file's bytes, if it has at most `limit`.
bool read_student_bytes(const struct student_file *file, size_t limit, struct text *bytes,
                        const char **error);
char *read_student_text(const struct student_file *file, const char **error);
// The note has a `fault` when it cannot be read.
struct note read_student_note(const struct student_file *file, const struct note *template);
// Only what showing a note needs, which is quicker.
struct note read_student_note_lines(const struct student_file *file);

// A task's file, and then the helpers that came with it: those whose names the course's lab lacks.
struct sources {
    struct strings names, texts;
};

// None when the task's file was not handed in, or cannot be read. Only the second sets `*error`.
struct sources read_sources(const struct student_files *files, const struct lab_folder *lab,
                            enum task task, const char **error);

#endif
