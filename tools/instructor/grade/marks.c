// Takes what the markers typed from the rows to the entries.
#include "instructor/grade/marks.h"

#include "cli/note/letters.h"
#include "instructor/handin/dates.h"

#include <math.h>

// One entry, as its rows are read.
struct merge {
    const struct graded_lab *lab;
    struct entry *entry;
    struct marks_file *file; // With `row`, the one that is being read.
    size_t row;
    const char *sources[TYPED_COUNT]; // The file that each mark came from.
    bool disputed[TYPED_COUNT];
};

static const char *own_cell(const struct merge *merge, enum marks_column column) {
    return marks_cell(merge->file, merge->row, column);
}

static struct digits format_typed(double value) {
    return value == EXCUSED ? (struct digits){"excused"} : format_points(value);
}

// `value` is what `cell` was read as, or NAN when it is not what is `wanted`.
static void take(struct merge *merge, size_t which, const char *name, const char *cell,
                 double value, const char *wanted) {
    struct entry *const entry = merge->entry;
    const char *const path = merge->file->path;
    if (isnan(value)) {
        const char *const words =
            format_string("%s is '%.40s', which is not %s", name, cell, wanted);
        complain("%s: row %zu: %s; retype it", path, merge->row + 1, words);
        raise_flag(entry, FLAG_BAD_MARK, "%s", words);
        merge->disputed[which] = true;
    } else if (!merge->sources[which]) {
        entry->typed[which] = value;
        merge->sources[which] = path;
    } else if (round(100 * value) != round(100 * entry->typed[which])) {
        const char *const words = format_string(
            "%s is %s in %s, and %s in %s", name, format_typed(entry->typed[which]).text,
            merge->sources[which], format_typed(value).text, path);
        complain("%s, lab %s: %s; it waits until they agree, or one is emptied",
                 entry->student->label, merge->lab->folder.number, words);
        raise_flag(entry, FLAG_MARKS_DIFFER, "%s", words);
        merge->disputed[which] = true;
    }
}

static double read_override(const char *cell) {
    return same_letters(cell, "EX") || same_letters(cell, "excused") ? EXCUSED : points_in(cell);
}

static double read_extension(const char *cell, time_t due) {
    time_t date;
    return due && read_typed_date(cell, &date, NULL)
               ? fmax(seconds_after(date, due) / SECONDS_A_DAY, 0)
               : number_in(cell, "day");
}

static double read_penalty(const char *cell, double total) {
    return strchr(cell, '%') ? number_in(cell, "%") * total / 100 : number_in(cell, "point");
}

// Returns whether the row has points.
static bool take_cells(struct merge *merge, const size_t *item_columns) {
    const struct scheme *const scheme = &merge->lab->scheme;
    const char *cell = own_cell(merge, MARKS_OVERRIDE);
    bool marked = *cell;
    if (*cell)
        take(merge, TYPED_OVERRIDE, "override", cell, read_override(cell),
             "a number of points, or `excused`");
    if (*(cell = own_cell(merge, MARKS_EXTENSION)))
        take(merge, TYPED_EXTENSION, marks_column_names[MARKS_EXTENSION], cell,
             read_extension(cell, scheme->due), "a number of days");
    if (*(cell = own_cell(merge, MARKS_PENALTY)))
        take(merge, TYPED_PENALTY, marks_column_names[MARKS_PENALTY], cell,
             read_penalty(cell, scheme->total), "a number of points or a percentage");
    for (size_t i = 0; i < scheme->count; i++) {
        if (!*(cell = skip_spaces(cell_of(&merge->file->sheet.items[merge->row], item_columns[i]))))
            continue;
        const double points = points_in(cell), most = scheme->items[i].points;
        if (points <= most)
            take(merge, i, scheme->items[i].name, cell, points, "");
        else
            take(merge, i, scheme->items[i].name, cell, NAN,
                 format_string("a number from 0 to %s", format_points(most).text));
        marked = true;
    }
    return marked;
}

// A line that two files have, as when one began as a copy of the other, is kept once.
static void take_comment(struct entry *entry, const char *cell) {
    const char *const before = entry->comment ? entry->comment : "";
    const struct strings had = split_lines(before), lines = split_lines(cell);
    struct text all = {0};
    text_printf(&all, "%s\n", before);
    for (size_t i = 0; i < lines.count; i++)
        if (!strings_has(&had, lines.items[i]))
            text_printf(&all, "%s\n", lines.items[i]);
    entry->comment = trim(text_take(&all));
}

// Compares the note with the one that the row was written for.
static void take_key(struct merge *merge, bool marked) {
    struct entry *const entry = merge->entry;
    const struct row_key key = key_at(merge->file, merge->row);
    if (marked && key.answers && entry->flags[FLAG_MISSING] && !entry->answers_hash) {
        raise_flag(entry, FLAG_MISSING, "one was marked, so put it back");
        entry->answers_hash = (uint32_t)key.answers;
        for (size_t i = 0; i < merge->lab->scheme.count; i++)
            entry->tool_points[i] = NAN;
    }
    // Starting a finished lab's record afresh, weeks later, does not make it late.
    if (key.answers == entry->answers_hash && key.recorded &&
        (time_t)key.recorded < entry->recorded)
        entry->recorded = (time_t)key.recorded;
    const bool changed = (key.version > 0 && key.answers != entry->answers_hash) ||
                         strstr(own_cell(merge, MARKS_FLAGS), flag_name(FLAG_CHANGED));
    if (marked && changed && !entry->flags[FLAG_CHANGED])
        raise_flag(
            entry, FLAG_CHANGED,
            "the answers are not those that were marked; the marks stand, and %s clears this",
            merge->file->columns[MARKS_FLAGS] == SIZE_MAX ? "marking the note again"
                                                          : "emptying the row's flags");
}

// A marker who types a total over the tool's means it, so it becomes the override.
static void take_typed_total(struct merge *merge, bool may_write) {
    const char *const cell = own_cell(merge, MARKS_POINTS);
    const struct row_key key = key_at(merge->file, merge->row);
    const double total = read_override(cell), hundredths = round(100 * total);
    if (!*cell || (key.version > 0 && hundredths == (double)key.hundredths) ||
        hundredths == round(100 * entry_score(merge->lab, merge->entry).points))
        return;
    if (merge->sources[TYPED_OVERRIDE] == merge->file->path && !isnan(total))
        merge->sources[TYPED_OVERRIDE] = NULL;
    take(merge, TYPED_OVERRIDE, "points", cell, total, "a number of points");
    if (isnan(total) || !may_write)
        return;
    complain("%s: row %zu: the %s under points was typed in, so it is kept under override",
             merge->file->path, merge->row + 1, cell);
    struct strings *const row = &merge->file->sheet.items[merge->row];
    cell_set(row, marks_ensure_column(merge->file, MARKS_OVERRIDE), copy_string(cell));
    cell_set(row, merge->file->columns[MARKS_POINTS], copy_string(""));
}

static void flag_lateness(const struct graded_lab *lab, struct entry *entry) {
    const double days = days_late(lab, entry), penalty = entry_score(lab, entry).penalty;
    if (days == 0)
        return;
    const struct upload *const upload = &entry->file->upload;
    struct text words = {0};
    text_printf(&words, "by %s%g day%s, as ", upload->date ? "" : "at least ", days,
                days == 1 ? "" : "s");
    if (upload->late && days == 1)
        text_printf(&words, "Canvas says");
    else
        text_printf(&words, "%s %s",
                    upload->date                             ? "it was handed in"
                    : date_of_work(entry) == entry->recorded ? "it was recorded"
                                                             : "its code first passed",
                    format_date(date_of_work(entry)).text);
    if (penalty > 0)
        text_printf(&words, "; the penalty is %s", format_points(penalty).text);
    raise_flag(entry, FLAG_LATE, "%s", words.chars);
}

// `columns` has RUBRIC_MOST_ITEMS for each file: where that file has each of the lab's items.
static void merge_entry(const struct marks_files *marks, struct merge *merge, size_t place,
                        const size_t *columns) {
    struct entry *const entry = merge->entry;
    for (size_t i = 0; i < marks->count; i++) {
        merge->file = &marks->items[i];
        if (!(merge->row = merge->file->rows[place]))
            continue;
        take_key(merge, take_cells(merge, columns + i * RUBRIC_MOST_ITEMS));
        if (*own_cell(merge, MARKS_COMMENT))
            take_comment(entry, own_cell(merge, MARKS_COMMENT));
    }
    for (size_t i = 0; i < marks->count; i++) {
        merge->file = &marks->items[i];
        if ((merge->row = merge->file->rows[place]))
            take_typed_total(merge, i == 0);
    }
    for (size_t i = 0; i < TYPED_COUNT; i++) {
        if (!merge->disputed[i])
            continue;
        entry->typed[i] = NAN;
        if (i < RUBRIC_MOST_ITEMS)
            entry->tool_points[i] = NAN;
        else
            entry->unclear = true;
    }
    flag_lateness(merge->lab, entry);
}

bool marks_apply(const struct marks_files *marks, struct class *class) {
    size_t *const columns = NEW(size_t, marks->count * RUBRIC_MOST_ITEMS);
    bool ok = true;
    for (size_t i = 0; i < class->lab_count; i++) {
        const struct graded_lab *const lab = &class->labs[i];
        for (size_t file = 0; file < marks->count; file++) {
            const struct sheet *const sheet = &marks->items[file].sheet;
            for (size_t item = 0; item < lab->scheme.count; item++)
                columns[file * RUBRIC_MOST_ITEMS + item] =
                    column_of(&sheet->items[sheet->header], lab->scheme.items[item].name);
        }
        for (size_t j = 0; j < class->students.count; j++) {
            struct entry *const entry = &lab->entries[j];
            merge_entry(marks, &(struct merge){lab, entry, .file = NULL},
                        i * class->students.count + j, columns);
            ok &= !entry->flags[FLAG_BAD_MARK] && !entry->flags[FLAG_MARKS_DIFFER];
        }
    }
    return ok;
}

// How much later the same `due:` fell in the time zone in which the row was written.
static long zone_shift(const struct graded_lab *lab, struct row_key key) {
    return lab->scheme.due && key.zone ? zone_offset(lab->scheme.due) + SECONDS_A_DAY -
                                             (long)(key.zone % (2L * SECONDS_A_DAY))
                                       : 0;
}

// A record's dates are in UTC, so the time zone decides how late they are. An upload's date is
// local time, as the deadline is, so no zone changes its lateness.
static double points_in_zone(const struct graded_lab *lab, struct entry entry, long shift) {
    entry.recorded -= entry.recorded ? shift : 0;
    for (enum task task = 0; task < TASK_COUNT; task++)
        entry.passed[task] -= entry.passed[task] ? shift : 0;
    return entry_score(lab, &entry).points;
}

// A row's total counts as given once it has been marked, or has points and none that wait.
static void refuse_rewriting(const struct marks_file *file, size_t row,
                             const struct graded_lab *lab, const struct entry *entry) {
    const struct row_key key = key_at(file, row);
    if (key.version == 0 || key.scheme == lab->scheme.hash || is_excused(entry) ||
        !(is_marked(entry) ||
          (key.hundredths > 0 && points_in(marks_cell(file, row, MARKS_WAITING)) == 0)))
        return;
    const struct score score = entry_score(lab, entry);
    const long shift = zone_shift(lab, key);
    if (key.scheme == scheme_hash(&lab->scheme, lab->scheme.due + shift)) {
        const double there = points_in_zone(lab, *entry, shift);
        if (fabs(there - score.points) > 0.005)
            fail(STATUS_FAILED,
                 "nothing was written, as lab %s was graded in another time zone, UTC%+g, and "
                 "`due:` is in this machine's, UTC%+g: %s would go from %s to %s. Set the class's "
                 "zone, as in `TZ=America/Chicago tools/lab grade`; to take this machine's, add "
                 "--regrade",
                 lab->folder.number, (double)(zone_offset(lab->scheme.due) - shift) / 3600,
                 (double)zone_offset(lab->scheme.due) / 3600, entry->student->label,
                 format_points(there).text, format_points(score.points).text);
    } else if (fabs(points_in(marks_cell(file, row, MARKS_MOST)) - score.most) > 0.005 ||
               (key.scheme && round(100 * score.points) != (double)key.hundredths)) {
        fail(STATUS_FAILED,
             "nothing was written, as lab %s was marked under another rubric%s: %s would go from "
             "%s of %s to %s of %s. To keep finished labs as they are, put your change under a "
             "heading for the others, such as [lab 05-20]; to change them too, add --regrade",
             lab->folder.number,
             lab->scheme.due && !key.zone ? ", or in another time zone (set TZ to that one)" : "",
             entry->student->label, marks_cell(file, row, MARKS_POINTS),
             marks_cell(file, row, MARKS_MOST), format_points(score.points).text,
             format_points(score.most).text);
    }
}

void refuse_changed_rubric(const struct marks_file *file, const struct class *class) {
    for (size_t i = 0; i < class->lab_count; i++) {
        for (size_t j = 0; j < class->students.count; j++) {
            const size_t row = file->rows[i * class->students.count + j];
            if (row)
                refuse_rewriting(file, row, &class->labs[i], &class->labs[i].entries[j]);
        }
    }
}
