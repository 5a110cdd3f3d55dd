// Finds a class's students and their files in a folder: a folder for each student, a download from
// an LMS, or a folder for each week's download.
#ifndef HANDINS_H
#define HANDINS_H

#include "instructor/handin/lookup.h"
#include "instructor/handin/roster.h"
#include "instructor/handin/student_files.h"

struct student {
    const char *name, *id; // As the folder or the download has them. The id may be empty.
    const char *label;     // What we call them: no two students have the same.
    enum lms lms;
    size_t batch;                // Which download they came in, when the folder has several.
    bool only_in_marks;          // There is no trace of them but a mark that was typed.
    const struct person *person; // Their row of the roster, or NULL.
    const char *unmatched; // Why it is not known whose work this is, with the remedy; or NULL.
    // A hash of each name and id that they came under. A row of marks may be filed under any.
    struct hashes keys;
    struct student_files files;
};

struct handins {
    struct student *items;
    size_t count, capacity;
    const char *root;      // Without links.
    bool single;           // The folder is one student's, so nothing in it is the instructor's.
    struct strings strays; // Notes and zips that lie in the folder with no student's name.
};

// A folder that holds this file is grade's own, and no student's.
#define OWN_FOLDER_STAMP ".lab-feedback"

// Ends the program when `folder` is not one.
struct handins handins_read(const char *folder, bool single);

// Adds a student who has no files. The pointer is good until the next one is added.
struct student *handins_add(struct handins *handins, const char *name, const char *id);
// Moves all that `other` has to `student`. It clears `other`, which handins_arrange then drops.
void merge_students(struct student *student, struct student *other);
// Labels the students and sorts them.
void handins_arrange(struct handins *handins);

#endif
