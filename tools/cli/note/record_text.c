// Writes the block that record.c reads.
#include "cli/note/record.h"

#include <inttypes.h>

// A column that is 0 wide is left out.
static void add_row(struct text *text, const char *const cells[COLUMN_COUNT],
                    const int widths[COLUMN_COUNT]) {
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        if (widths[column] > 0)
            text_printf(text, "| %-*s ", widths[column], cells[column] ? cells[column] : "");
    text_printf(text, "|\n");
}

static void add_table(struct text *text, const struct record_rows *rows) {
    int widths[COLUMN_COUNT] = {0};
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        size_t widest = 0;
        for (size_t i = 0; i < rows->count; i++)
            if (rows->items[i].cells[column] && strlen(rows->items[i].cells[column]) > widest)
                widest = strlen(rows->items[i].cells[column]);
        const size_t name = strlen(column_names[column]);
        widths[column] = (int)(widest > 0 && widest < name ? name : widest);
    }
    text_printf(text, "\n### Results, per element\n\n");
    add_row(text, column_names, widths);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        for (int i = 0; widths[column] > 0 && i < widths[column] + 3; i++)
            text_add(text, i == 0 ? "|" : "-", 1);
    text_printf(text, "|\n");
    for (size_t i = 0; i < rows->count; i++)
        add_row(text, (const char *const *)rows->items[i].cells, widths);
}

static char *body_text(const struct record *record) {
    struct text text = {0};
    text_printf(&text, "\n## Record\n\n");
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (record->fields[field])
            text_printf(&text, "- %s: %s\n", field_names[field], record->fields[field]);
    if (record->rows.count > 0)
        add_table(&text, &record->rows);
    for (size_t i = 0; i < record->claims.count; i++)
        text_printf(&text, "%s- %s\n", i ? "" : "\n### Verdicts\n\n", record->claims.items[i]);
    if (record->plot)
        text_printf(&text, "\n%s\n", record->plot);
    for (size_t i = 0; i < record->evidence.count; i++)
        text_printf(&text, "\n### Evidence: %s\n\n%s\n", record->evidence.items[i].title,
                    record->evidence.items[i].text);
    return text_take(&text);
}

char *record_text(const struct record *record) {
    char *const body = body_text(record);
    struct text text = {0};
    text_printf(&text, "<!-- lab-record %d: tools/lab writes this block. Write outside it. -->\n%s",
                RECORD_VERSION, body);
    const struct lines lines = cut_lines(body);
    text_printf(&text, "\n<!-- lab-record end, checksum %016" PRIx64 " -->\n",
                record_checksum(lines.items, lines.count));
    free(lines.items);
    free(body);
    return text_take(&text);
}
