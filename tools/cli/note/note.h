// Reads a note: whose it is, its predictions, its answers and its record. Nothing here trusts the
// file, as an instructor reads whatever was handed in.
#ifndef NOTE_H
#define NOTE_H

#include "cli/course.h"
#include "cli/note/answer.h"
#include "cli/note/quantity.h"
#include "cli/note/record.h"

enum { NOTE_LIMIT_KIB = 256, NOTE_LIMIT_ROWS = 200 };

// A row of the table of predictions.
struct prediction {
    char *variant, *metric, *typed;
    struct quantity quantity;
    size_t line; // From 1.
    bool added;  // An earlier template did not ask for it.
};

struct note {
    bool missing;
    char *fault; // Why it cannot be read, and the remedy; the rest is then empty.
    struct text bytes;
    char *text;
    struct lines lines;

    char *student; // NULL until there is a name.
    struct {
        struct prediction *items;
        size_t count, capacity;
    } predictions;
    struct answers answers;      // One for each of the template's questions, in its order.
    struct answer contradiction; // A section that a student adds when a claim fails.
    struct answer challenge;     // Its heading is NULL in a lab that has none.
    bool earlier;                // It has none of what the template has gained since its release.

    bool has_record;
    struct record record;
    size_t block_first, block_end; // Its lines. Without a record, both are where it would go.
};

// A NULL `template` reads the file as one.
struct note note_parse(const char *bytes, size_t length, const struct note *template);
struct note note_read(const char *path, const struct note *template);
// Only the lines and the place of the record, which is all that showing a note needs.
struct note note_read_lines(const char *path);
// Sets `student` in a note that has only its lines.
void note_find_student(struct note *note);
void note_free(struct note *note);

const struct prediction *note_prediction(const struct note *note, const char *variant,
                                         const char *metric);
// False for a row of the template that came after this note was made.
bool note_owes(const struct note *note, const struct prediction *asked);
// Of the questions that it owes, from 0 to 1.
double note_answered_share(const struct note *note);
// Whether the record is one that was made for this lab.
bool note_is_for(const struct note *note, const struct lab_folder *lab);

#endif
