// The few shapes of Markdown that a note is made of, in any of the ways that editors write them.
#ifndef MARKDOWN_H
#define MARKDOWN_H

#include "common/common.h"

// Lines that point into one text.
struct lines {
    const char **items;
    size_t count, capacity;
};

// Splits `text` in place: each line end becomes a zero byte.
struct lines cut_lines(char *text);

// The title, if line `at` is a heading: after #s, over a row of = or -, or alone in bold.
const char *heading_at(const struct lines *lines, size_t at);
bool is_underline(const char *line);
bool is_fence(const char *line);
// What follows a list item's -, * or +; NULL for another line.
const char *after_bullet(const char *line);
// Whether the line is ![words](name), alone.
bool is_picture(const char *line);
// The name in such a line.
char *picture_name(const char *line);

// The |---|---| under a table's header.
bool is_rule_row(const char *line);
// The trimmed cells of a table's row, still as Markdown.
struct strings row_cells(const char *line);
// Plain text as Markdown that shows it unchanged, on one line.
char *markdown_of(const char *text);

#endif
