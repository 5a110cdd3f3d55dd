// Reads CSV as a spreadsheet saves it, with whichever separator, and writes it back again with
// nothing lost.
#ifndef CSV_H
#define CSV_H

#include "common/common.h"

struct sheet {
    struct strings *items; // The rows, which may differ in length.
    size_t count, capacity;
    size_t header; // The row of headings, in a sheet that was read from a file.
    char separator;
    bool unclosed; // The last row opens a quote that never closes.
};

struct sheet sheet_parse(const char *text, char separator);
// Tries each separator until a row passes `is_header`. If none does, there are no rows.
struct sheet sheet_find_header(const char *text, bool (*is_header)(const struct strings *row));
// The same for a file. A missing or empty file gives no rows. Any
// other that cannot be read ends the program; `wanted` finishes "has no header with".
struct sheet sheet_read(const char *path, bool (*is_header)(const struct strings *row),
                        const char *wanted);
// Rows with no cells are left out.
// A cell that a spreadsheet would run as a formula gets an apostrophe, which parsing takes off.
void sheet_write(const struct sheet *sheet, FILE *file);
// The same with a BOM where Excel needs one to take the file for UTF-8.
void sheet_write_for_excel(const struct sheet *sheet, FILE *file);
// One cell, for a writer that holds no sheet.
void write_cell(const char *cell, char separator, FILE *file);

// The new row is good until the next one is added.
struct strings *sheet_add_row(struct sheet *sheet);
// Empty past the row's end.
const char *cell_of(const struct strings *row, size_t column);
// Lengthens the row if need be.
void cell_set(struct strings *row, size_t column, char *value);

#endif
