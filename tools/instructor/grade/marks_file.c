// The columns and keys of a file of marks, and the writing of its rows.
#include "instructor/grade/marks_file.h"

#include "cli/note/letters.h"

#include "instructor/handin/dates.h"

#include <inttypes.h>

const char *const marks_column_names[MARKS_COLUMNS] = {
    [MARKS_STUDENT] = "student",      [MARKS_LAB] = "lab",
    [MARKS_POINTS] = "points",        [MARKS_MOST] = "max_points",
    [MARKS_WAITING] = "waiting",      [MARKS_WAITING_FOR] = "waiting_for",
    [MARKS_OVERRIDE] = "override",    [MARKS_COMMENT] = "comment",
    [MARKS_FLAGS] = "flags",          [MARKS_KEY] = "key",
    [MARKS_DAYS_LATE] = "days_late",  [MARKS_EXTENSION] = "extension_days",
    [MARKS_PENALTY] = "late_penalty", [MARKS_RERUN] = "rerun_result",
};

struct key key_parse(const char *cell) {
    struct key key = {0};
    cell = skip_spaces(cell);
    if ((*cell != 'v' && *cell != 'V') || cell[1] < '1' || cell[1] > '9')
        return key;
    char *end;
    key.version = strtoul(cell + 1, &end, 10);
    uint64_t *const parts[] = {&key.student, &key.answers,  &key.hundredths,
                               &key.scheme,  &key.recorded, &key.zone};
    size_t read = 0;
    for (; read < COUNT_OF(parts) && *end == '-'; read++)
        *parts[read] = strtoull(end + 1, &end, 16);
    const bool newer = read > 0 && key.version > MARKS_VERSION;
    return read >= 3 || newer ? key : (struct key){0};
}

char *key_text(const struct graded_lab *lab, const struct entry *entry) {
    return format_string("v%d-%" PRIx64 "-%" PRIx32 "-%" PRIx64 "-%" PRIx32 "-%" PRIx64 "-%lx",
                         MARKS_VERSION, entry->student->keys.items[0], entry->fingerprint,
                         (uint64_t)round(100 * entry_score(lab, entry).points), lab->scheme.hash,
                         (uint64_t)entry->recorded,
                         (lab->scheme.due ? zone_offset(lab->scheme.due) : 0) + SECONDS_A_DAY);
}

static bool is_header(const struct strings *row) {
    return column_of(row, "student") != SIZE_MAX && column_of(row, "lab") != SIZE_MAX;
}

const char *marks_cell(const struct marks_file *file, size_t row, enum marks_column column) {
    return skip_spaces(cell_of(&file->sheet.items[row], file->columns[column]));
}

static void check_row(const struct marks_file *file, size_t at) {
    const struct strings *const row = &file->sheet.items[at];
    const unsigned long version = key_parse(marks_cell(file, at, MARKS_KEY)).version;
    if (version > MARKS_VERSION)
        fail(STATUS_FAILED,
             "%s is left as it is: it has a newer format than this release's, which is %d; update "
             "the course with `git pull`",
             file->path, MARKS_VERSION);
    for (size_t i = 0; version == 0 && i < row->count; i++)
        if (key_parse(row->items[i]).version > 0)
            fail(STATUS_FAILED,
                 "%s: the cells of row %zu are not under their headings; put quotes round a cell "
                 "that has a '%c' in it, and keep the heading `key`",
                 file->path, at + 1, file->sheet.separator);
}

struct marks_file marks_file_read(const char *path) {
    struct marks_file file = {path, .sheet.separator = ','};
    if (path)
        file.sheet = sheet_read(path, is_header, "the columns student and lab");
    if (file.sheet.count == 0)
        sheet_add_row(&file.sheet);
    for (enum marks_column column = 0; column < MARKS_COLUMNS; column++)
        file.columns[column] =
            column_of(&file.sheet.items[file.sheet.header], marks_column_names[column]);
    for (size_t at = file.sheet.header + 1; at < file.sheet.count; at++)
        check_row(&file, at);
    return file;
}

void marks_file_free(struct marks_file *file) {
    sheet_free(&file->sheet);
    free(file->rows);
}

// A new column goes beyond the longest row, so that it claims no cell that was typed there.
static size_t ensure_column(struct sheet *sheet, const char *name) {
    size_t column = column_of(&sheet->items[sheet->header], name);
    if (column != SIZE_MAX)
        return column;
    column = 0;
    for (size_t i = sheet->header; i < sheet->count; i++)
        column = sheet->items[i].count > column ? sheet->items[i].count : column;
    cell_set(&sheet->items[sheet->header], column, copy_string(name));
    return column;
}

size_t marks_ensure_column(struct marks_file *file, enum marks_column column) {
    return file->columns[column] = ensure_column(&file->sheet, marks_column_names[column]);
}

// An item of the tool's gets a column once a marker has to decide it for a note that can be read.
static void ensure_item_columns(struct sheet *sheet, const struct class *class, bool by_hand) {
    for (const struct graded_lab *lab = class->labs; lab < class->labs + class->lab_count; lab++) {
        for (size_t i = 0; i < lab->scheme.count; i++) {
            bool needed = lab->scheme.items[i].kind == ITEM_BY_HAND;
            for (size_t j = 0; !by_hand && j < class->students.count; j++)
                needed |= (lab->entries[j].file && isnan(lab->entries[j].found[i])) ||
                          !isnan(lab->entries[j].typed[i]);
            if (needed)
                ensure_column(sheet, lab->scheme.items[i].name);
        }
    }
}

// A spreadsheet that parts cells with semicolons writes decimal commas.
static char *number_cell(const struct marks_file *file, double points) {
    char *const cell = copy_string(format_points(points).text), *const point = strchr(cell, '.');
    if (point && file->sheet.separator == ';')
        *point = ',';
    return cell;
}

static char *waiting_items(const struct graded_lab *lab, const struct entry *entry) {
    struct text items = {0};
    for (size_t i = 0; i < lab->scheme.count && !is_overridden(entry); i++)
        if (isnan(item_points(entry, i)))
            text_printf(&items, "%s%s/%s", items.length ? " " : "", lab->scheme.items[i].name,
                        format_points(lab->scheme.items[i].points).text);
    return text_take(&items);
}

static void update_row(const struct marks_file *file, struct strings *row,
                       const struct graded_lab *lab, const struct entry *entry) {
    const size_t *const columns = file->columns;
    const struct score score = entry_score(lab, entry);
    const double days = days_late(lab, entry);
    cell_set(row, columns[MARKS_STUDENT], copy_string(entry->student->label));
    cell_set(row, columns[MARKS_LAB], copy_string(lab->folder.number));
    cell_set(row, columns[MARKS_MOST], number_cell(file, score.most));
    cell_set(row, columns[MARKS_WAITING], number_cell(file, score.waiting));
    cell_set(row, columns[MARKS_WAITING_FOR], waiting_items(lab, entry));
    cell_set(row, columns[MARKS_FLAGS], flag_names(entry));
    cell_set(row, columns[MARKS_KEY], key_text(lab, entry));
    cell_set(row, columns[MARKS_DAYS_LATE], number_cell(file, days > 0 ? days : NAN));
    cell_set(row, columns[MARKS_RERUN], copy_string(entry->rerun ? entry->rerun : ""));
    // Words that were typed over the total stay until they are retyped.
    const char *const total = cell_of(row, columns[MARKS_POINTS]);
    if (!*skip_spaces(total) || !isnan(points_in(total)))
        cell_set(row, columns[MARKS_POINTS], number_cell(file, score.points));
}

static void show_typed(const struct marks_file *file, struct strings *row,
                       const struct graded_lab *lab, const struct entry *entry) {
    const struct strings *const header = &file->sheet.items[file->sheet.header];
    for (size_t i = 0; i < lab->scheme.count; i++)
        if (!isnan(entry->typed[i]))
            cell_set(row, column_of(header, lab->scheme.items[i].name),
                     number_cell(file, entry->typed[i]));
    cell_set(row, file->columns[MARKS_OVERRIDE],
             is_excused(entry) ? copy_string("excused")
                               : number_cell(file, entry->typed[TYPED_OVERRIDE]));
    cell_set(row, file->columns[MARKS_EXTENSION], number_cell(file, entry->typed[TYPED_EXTENSION]));
    cell_set(row, file->columns[MARKS_PENALTY], number_cell(file, entry->typed[TYPED_PENALTY]));
    cell_set(row, file->columns[MARKS_COMMENT], copy_string(entry->comment ? entry->comment : ""));
}

void marks_file_update(struct marks_file *file, const struct class *class, bool show_marks) {
    struct sheet *const sheet = &file->sheet;
    for (enum marks_column column = 0; column < MARKS_COLUMNS; column++) {
        marks_ensure_column(file, column);
        if (column == MARKS_WAITING_FOR)
            ensure_item_columns(sheet, class, true);
    }
    ensure_item_columns(sheet, class, false);
    for (size_t i = 0; i < class->lab_count; i++) {
        const struct graded_lab *const lab = &class->labs[i];
        for (size_t j = 0; j < class->students.count; j++) {
            const size_t at = file->rows ? file->rows[i * class->students.count + j] : 0;
            struct strings *const row = at ? &sheet->items[at] : sheet_add_row(sheet);
            if (row->count < sheet->items[sheet->header].count)
                cell_set(row, sheet->items[sheet->header].count - 1, copy_string(""));
            if (show_marks)
                show_typed(file, row, lab, &lab->entries[j]);
            update_row(file, row, lab, &lab->entries[j]);
        }
    }
}
