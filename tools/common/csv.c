#include "common/csv.h"

#include "common/files.h"

// Apostrophes are skipped, so that a cell which starts with its own keeps them.
static bool is_formula(const char *cell) {
    cell += strspn(cell, "' ");
    return *cell && strchr("=+-@\t", *cell);
}

static char *read_cell(const char **at, struct sheet *sheet) {
    const char ends[] = {sheet->separator, '\n', '\0'};
    struct text cell = {0};
    const char *from = *at + strspn(*at, " ");
    from = *from == '"' ? from : *at;
    // A doubled quote closes one quoted stretch and opens the next.
    for (bool first = true; *from == '"'; first = false) {
        const size_t length = strcspn(from + 1, "\"");
        text_add(&cell, from + first, length + !first);
        sheet->unclosed |= !from[1 + length];
        from += 1 + length + (from[1 + length] == '"');
    }
    text_add(&cell, from, strcspn(from, ends));
    *at = from + strcspn(from, ends);
    char *const text = text_take(&cell);
    if (*text == '\'' && is_formula(text))
        memmove(text, text + 1, strlen(text));
    return text;
}

struct sheet sheet_parse(const char *text, char separator) {
    struct sheet sheet = {.separator = separator};
    while (*text) {
        struct strings *const row = sheet_add_row(&sheet);
        strings_keep(row, read_cell(&text, &sheet));
        while (*text == separator) {
            text++;
            strings_keep(row, read_cell(&text, &sheet));
        }
        text += *text == '\n';
    }
    return sheet;
}

struct sheet sheet_find_header(const char *text, bool (*is_header)(const struct strings *)) {
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct sheet sheet = sheet_parse(text, *separator);
        for (; sheet.header < sheet.count; sheet.header++)
            if (is_header(&sheet.items[sheet.header]))
                return sheet;
    }
    return (struct sheet){.separator = ','};
}

struct sheet sheet_read(const char *path, bool (*is_header)(const struct strings *row),
                        const char *wanted) {
    struct text bytes = {0};
    const int error = read_bytes(path, (size_t)1 << 30, &bytes);
    char *text = error ? NULL : decode_text((const unsigned char *)bytes.chars, bytes.length);
    if (!text && error != ENOENT)
        fail(STATUS_FAILED, "cannot read %s: %s; save it as CSV", path,
             error ? strerror(error) : "it is a binary file, not text");
    text = as_utf8(text ? text : "");
    const struct sheet sheet = sheet_find_header(text, is_header);
    if (sheet.count == 0 && text[strspn(text, " \t\n")])
        fail(STATUS_FAILED, "%s has no header with %s; add one, or name another file", path,
             wanted);
    if (sheet.unclosed)
        fail(STATUS_FAILED, "%s: row %zu opens a quote that never closes; close it", path,
             sheet.count);
    return sheet;
}

// Every separator is quoted, as a spreadsheet may split on another than ours.
void write_cell(const char *cell, char separator, FILE *file) {
    const bool formula = is_formula(cell);
    const bool number = separator != ',' && !cell[strspn(cell, "0123456789,")];
    if (number || (!formula && !strpbrk(cell, ",;|\t\"\r\n"))) {
        fputs(cell, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *cell; cell++) {
        if (*cell == '"')
            fputc('"', file);
        fputc(*cell, file);
    }
    fputc('"', file);
}

void sheet_write(const struct sheet *sheet, FILE *file) {
    for (size_t i = 0; i < sheet->count; i++) {
        for (size_t j = 0; j < sheet->items[i].count; j++) {
            if (j > 0)
                fputc(sheet->separator, file);
            write_cell(sheet->items[i].items[j], sheet->separator, file);
        }
        if (sheet->items[i].count > 0)
            fputc('\n', file);
    }
}

static bool is_ascii(const struct sheet *sheet) {
    for (size_t i = 0; i < sheet->count; i++)
        for (size_t j = 0; j < sheet->items[i].count; j++)
            for (const char *at = sheet->items[i].items[j]; *at; at++)
                if (*at & 0x80)
                    return false;
    return true;
}

void sheet_write_for_excel(const struct sheet *sheet, FILE *file) {
    fputs(is_ascii(sheet) ? "" : "\xEF\xBB\xBF", file);
    sheet_write(sheet, file);
}

struct strings *sheet_add_row(struct sheet *sheet) {
    APPEND(struct strings, sheet, (struct strings){0});
    return &sheet->items[sheet->count - 1];
}

const char *cell_of(const struct strings *row, size_t column) {
    return column < row->count ? row->items[column] : "";
}

void cell_set(struct strings *row, size_t column, char *value) {
    while (row->count <= column)
        strings_add(row, "");
    row->items[column] = value;
}
