// Finds notes and code that are alike enough to flag: `same record`, `same prose` and `same
// exercise`. Both sides of a pair are flagged, as nothing here says who wrote it.
//
// No two texts are compared until they are known to be close. A text becomes a list of words, each
// kept as a hash, and a *phrase* is a run of consecutive words. Every phrase of the class goes into
// one table. A text's own phrases then lead straight to the other text that has the most of them.
//
// Change every seventh word of a copy, and 3 in 7 of its four-word phrases survive. Two answers
// that were written apart share a few, such as "the latency of the".
#ifndef COPIES_H
#define COPIES_H

#include "instructor/grade/class.h"

// What is kept of a note for comparison. A zeroed one is like no other.
struct note_hashes {
    uint64_t identity, figures; // Of its record; 0 for what it lacks.
    struct hashes words;
};

struct note_hashes hash_note(const struct note *note);
// `notes` has one for each student and room for one more.
void flag_copied_notes(struct graded_lab *lab, struct note_hashes *notes, size_t students);
// `sources` has each student's file for the task; NULL for none, or for the unchanged starter.
void flag_copied_code(struct graded_lab *lab, enum task task, const char *const *sources,
                      size_t students);
// Whether two C files differ only in white space and comments.
bool same_code(const char *a, const char *b);

// The words of Markdown. Figures are left out, as a copier puts in their own. So are tables and
// code, which everyone pastes from the same tools.
void add_words(struct hashes *words, const char *markdown);
// The tokens of C, and the words of its comments. All names that the writer chose have one hash, so
// renaming them hides nothing.
void add_tokens(struct hashes *tokens, struct hashes *comments, const char *source);
// How many words the two have in the same order, with gaps allowed.
size_t words_in_order(const struct hashes *a, const struct hashes *b);

#endif
