// The files of marks. Each is a CSV with a row for each student and lab, in which markers type.
// marks_file.c reads and rewrites one, and marks.c merges what was typed into the class.
//
// Each mark stays in the file where it was typed, and is never copied to another, so a marker can
// change their own at any time. Where two files have different marks for one item, both are named
// and the item waits. Only the first file is ever written: it shows the totals of all. Rewriting it
// changes the tool's columns, and keeps every other cell, column and row.
#ifndef MARKS_H
#define MARKS_H

#include "common/csv.h"
#include "instructor/grade/class.h"

enum { MARKS_VERSION = 1 };

enum marks_column {
    MARKS_STUDENT,
    MARKS_LAB,
    MARKS_POINTS,
    MARKS_MOST,
    MARKS_WAITING,
    MARKS_WAITING_FOR, // The rubric's items that are marked by hand follow this one.
    MARKS_OVERRIDE,
    MARKS_COMMENT,
    MARKS_FLAGS,
    MARKS_KEY,
    MARKS_DAYS_LATE,
    MARKS_EXTENSION,
    MARKS_PENALTY,
    MARKS_RERUN,
    MARKS_COLUMNS
};

extern const char *const marks_column_names[MARKS_COLUMNS];

struct marks_file {
    const char *path;
    struct sheet sheet;
    size_t columns[MARKS_COLUMNS]; // SIZE_MAX for one that it lacks.
    size_t *rows; // For each lab and then each student, the row; 0 when there is none.
};

// No path, no file or an empty one gives no rows. One that cannot be understood ends the program.
struct marks_file marks_file_read(const char *path);
const char *marks_cell(const struct marks_file *file, size_t row, enum marks_column column);
// The column's place, after adding it if need be.
size_t marks_ensure_column(struct marks_file *file, enum marks_column column);

// Adds the students who have a mark here and are nowhere else, as one who handed in on paper.
// Call it before the class is assessed.
void add_marked_students(struct marks_file *file, struct class *class);
// Fills `rows`, by each row's key or else by its name or login. Two rows for one student and lab
// end the program.
void match_rows(struct marks_file *file, const struct class *class);
// Whether a row belongs to a student who is not in the class.
bool has_other_students(const struct marks_file *file, const struct class *class);

// Brings the tool's columns up to date, and adds the rows that are lacking. With `show_marks`,
// those rows get the markers' marks too, wherever they were typed.
void marks_file_update(struct marks_file *file, const struct class *class, bool show_marks);

// A spreadsheet may mangle a name, or be typed in anywhere. The key says whose row it is, and what
// the tool had found when it wrote the row. Its last three parts are optional, and 0 when absent.
struct row_key {
    unsigned long version; // 0 when the cell is not a key.
    uint64_t student, answers, hundredths, scheme, recorded;
    uint64_t zone; // The deadline's offset from UTC in seconds, plus a day to make it positive.
};

struct row_key key_parse(const char *cell);
struct row_key key_at(const struct marks_file *file, size_t row);
const char *key_text(const struct graded_lab *lab, const struct entry *entry);

struct marks_files {
    struct marks_file *items;
    size_t count, capacity;
};

// Gives the entries their marks and comments. False, with messages, when some cannot be used.
bool marks_apply(const struct marks_files *marks, struct class *class);
// Ends the program when the rubric or the time zone would change a total that was already given
// under another.
void refuse_changed_rubric(const struct marks_file *file, const struct class *class);

#endif
