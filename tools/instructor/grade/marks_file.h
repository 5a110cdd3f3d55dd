// One file of marks: a CSV with a row for each student and lab, in which markers type. Rewriting it
// changes the tool's columns, and keeps every other cell, column and row.
#ifndef MARKS_FILE_H
#define MARKS_FILE_H

#include "base/csv.h"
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
void marks_file_free(struct marks_file *file);
const char *marks_cell(const struct marks_file *file, size_t row, enum marks_column column);
// The column's place, after adding it if need be.
size_t marks_ensure_column(struct marks_file *file, enum marks_column column);

// Brings the tool's columns up to date, and adds the rows that are lacking. With `show_marks`,
// those rows get the markers' marks too, wherever they were typed.
void marks_file_update(struct marks_file *file, const struct class *class, bool show_marks);

// A spreadsheet may mangle a name, or be typed in anywhere. The key says whose row it is, and what
// the tool had found when it wrote the row. Its last three parts are optional, and 0 when absent.
struct key {
    unsigned long version; // 0 when the cell is not a key.
    uint64_t student, answers, hundredths, scheme, recorded;
    uint64_t zone; // The deadline's offset from UTC in seconds, plus a day to make it positive.
};

struct key key_parse(const char *cell);
// The caller frees it.
char *key_text(const struct graded_lab *lab, const struct entry *entry);

#endif
