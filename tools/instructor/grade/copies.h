// Decides what is alike enough to flag: `same record`, `same prose` and `same exercise`. Both sides
// of a pair are flagged, as nothing here says who wrote it.
#ifndef COPIES_H
#define COPIES_H

#include "instructor/grade/class.h"

// What is kept of a note for comparison. A zeroed one is like no other.
struct gist {
    uint64_t identity, figures; // Hashes of its record; 0 for what it lacks.
    struct hashes words;
};

struct gist gist_of(const struct note *note);
// `gists` has one for each student and room for one more. This frees them.
void flag_copied_notes(struct graded_lab *lab, struct gist *gists, size_t students);
// `sources` has each student's file for the task; NULL for none, or for the unchanged starter.
void flag_copied_code(struct graded_lab *lab, enum task task, char *const *sources,
                      size_t students);

#endif
