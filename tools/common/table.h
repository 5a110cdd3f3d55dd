// Tables and paragraphs for an 80-column terminal.
#ifndef TABLE_H
#define TABLE_H

#include "common/common.h"

enum { PAGE_WIDTH = 80 };

struct table {
    const char *align; // A letter for each column: l or r.
    size_t header_rows;
    struct strings cells; // Row by row.
};

#define table_cell(table, ...) strings_keep(&(table)->cells, format_string(__VA_ARGS__))

size_t table_width(const struct table *table);
// Prints the table and empties it. The header is bold on a terminal, unless NO_COLOR is set.
void table_print(struct table *table, FILE *file);

// Prints `lead`, then the text, wrapped and hanging under the end of the lead.
void print_wrapped(FILE *file, const char *lead, const char *paragraph);
#define print_paragraph(file, lead, ...) print_wrapped(file, lead, format_string(__VA_ARGS__))

#endif
