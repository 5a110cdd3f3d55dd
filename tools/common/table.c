#include "common/table.h"

#include <unistd.h>

static size_t width_of(const char *utf8) {
    size_t width = 0;
    for (; *utf8; utf8++)
        width += ((unsigned char)*utf8 & 0xC0) != 0x80;
    return width;
}

static bool takes_colour(FILE *file) {
    const char *const refusal = getenv("NO_COLOR"), *const terminal = getenv("TERM");
    return isatty(fileno(file)) && !(refusal && *refusal) && terminal && !same(terminal, "dumb");
}

static char *format_row(const struct table *table, size_t row, const size_t *widths) {
    const size_t columns = strlen(table->align);
    struct text line = {0};
    for (size_t column = 0; column < columns; column++) {
        const char *const cell = table->cells.items[row * columns + column];
        const int padding = (int)(widths[column] - width_of(cell));
        const bool right = table->align[column] == 'r';
        text_printf(&line, "%*s%s%*s", right ? padding : 0, "", cell, right ? 2 : padding + 2, "");
    }
    while (line.length > 0 && line.chars[line.length - 1] == ' ')
        line.length--;
    return text_take(&line);
}

static size_t *column_widths(const struct table *table) {
    const size_t columns = strlen(table->align);
    size_t *const widths = NEW(size_t, columns);
    for (size_t i = 0; i < table->cells.count; i++)
        if (width_of(table->cells.items[i]) > widths[i % columns])
            widths[i % columns] = width_of(table->cells.items[i]);
    return widths;
}

size_t table_width(const struct table *table) {
    size_t *const widths = column_widths(table), total = 0;
    for (size_t i = 0; table->align[i]; i++)
        total += widths[i] + (i > 0 ? 2 : 0);
    return total;
}

void table_print(struct table *table, FILE *file) {
    const size_t columns = strlen(table->align);
    size_t *const widths = column_widths(table);
    for (size_t row = 0; row < table->cells.count / columns; row++) {
        char *const line = format_row(table, row, widths);
        const bool bold = row < table->header_rows && takes_colour(file);
        fprintf(file, "%s%s%s\n", bold ? "\033[1m" : "", line, bold ? "\033[0m" : "");
    }
    table->cells.count = 0;
}

// The width of word `at`, with the rest of a `command` that it opens, so that one is copied whole.
static size_t unbroken_width(const struct strings *words, size_t at, size_t room) {
    const char *const tick = strchr(words->items[at], '`');
    const size_t alone = width_of(words->items[at]);
    if (tick != words->items[at] || strchr(tick + 1, '`'))
        return alone;
    for (size_t width = alone; ++at < words->count && width < room;) {
        width += 1 + width_of(words->items[at]);
        if (strchr(words->items[at], '`') && width < room)
            return width;
    }
    return alone;
}

void print_wrapped(FILE *file, const char *lead, const char *paragraph) {
    struct strings words = split_words(paragraph);
    const size_t indent = width_of(lead);
    size_t column = indent;
    fputs(lead, file);
    for (size_t i = 0; i < words.count; i++) {
        const size_t width = width_of(words.items[i]);
        if (i > 0 && column + 1 + unbroken_width(&words, i, PAGE_WIDTH - indent) >= PAGE_WIDTH) {
            fprintf(file, "\n%*s", (int)indent, "");
            column = indent;
        } else if (i > 0) {
            fputc(' ', file);
            column++;
        }
        fputs(words.items[i], file);
        column += width;
    }
    fputc('\n', file);
}
