// The files that one student handed in, loose, in folders or in a zip, and how to read them safely.
// A hand-in is one folder or file in the class's folder. No link that leaves it is ever followed.
#ifndef HANDED_H
#define HANDED_H

#include "cli/note/note.h"
#include "instructor/handin/file_names.h"

struct handed {
    char *path;
    size_t
        home; // The first `home` bytes of the path are the hand-in's own path, which has no links.
    char *member; // Its path inside the zip at `path`, or NULL.
    char *name;   // What the student called it.
    enum file_kind kind;
    int lab;      // -1 when nothing tells.
    size_t batch; // Which of the class's downloads it came in.
    struct upload upload;
    const char *fault;  // Why this zip or folder cannot be looked into, or NULL.
    bool in_lab_folder; // Code that lies in a folder such as 03-chains.
    bool shown;         // A picture that a note has asked for.
    struct text bytes;  // Of a note or of code in a zip, so that unzip runs once for it.
};

struct handed_files {
    struct handed *items;
    size_t count, capacity;
};

enum place { PLACE_FILE, PLACE_FOLDER, PLACE_LINKED_FOLDER, PLACE_OUTSIDE };
enum place place_of(const char *path, size_t home);
// Why a path must not be opened, or NULL.
const char *path_hazard(const char *path, size_t home);
extern const char link_leaves[];

void handed_free(struct handed_files *files);

// The latest upload of a kind for a lab, or NULL. `*count` is how many it was chosen from.
const struct handed *handed_for(const struct handed_files *files, enum file_kind kind, int lab,
                                size_t *count);
const struct handed *handed_code(const struct handed_files *files, enum task task, int lab);
// The picture that `note` means by `name`, or NULL. A note's path is never opened.
const struct handed *handed_picture(const struct handed_files *files, const struct handed *note,
                                    const char *name);
// Why a file counts for nothing, with the remedy, for the caller to free. NULL when it counts, when
// it is the course's own, or when it is for a lab other than `labs`.
char *handed_unused(const struct handed_files *files, const struct handed *file,
                    const struct labs *labs);
// Whether a checkout of the course has that path, or that name in notes/, before any work.
bool is_of_course(const char *name);
// Its path from the class's folder, which `root` is, and within any zip. The caller frees it.
char *handed_place(const struct handed *file, const char *root);

// Adds the file's bytes, up to `limit`. Returns why it cannot, with the remedy, or NULL.
const char *handed_bytes(const struct handed *file, size_t limit, struct text *bytes);
// The decoded text, for the caller to free; NULL when it cannot be read.
char *handed_text(const struct handed *file);
// Why handed_text gives NULL, with the remedy.
const char *handed_text_fault(const struct handed *file);
// The note has a `fault` when it cannot be read.
struct note handed_note(const struct handed *file, const struct note *template);
// Only what showing a note needs, which is quicker.
struct note handed_note_lines(const struct handed *file);

// A task's file and the helpers that came with it: those whose names the course's lab lacks.
struct sources {
    struct strings names, texts; // The task's own is first. None when it cannot be read.
};

struct sources handed_sources(const struct handed_files *files, const struct lab_folder *lab,
                              enum task task);
void sources_free(struct sources *sources);

#endif
