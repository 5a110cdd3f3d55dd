//
// The record is plain Markdown, so that a student, a marker and GitHub all see the same data:
//
//     - Machine: ...                          fields
//     | Variant | Metric | Predicted | ...    rows
//     - **supported**: ...                    a verdict for each claim
//     ### Evidence: TITLE                     sections from other commands
//
// Editors realign tables and change bullets, so the checksum leaves out spacing, case and emphasis.
// It shows a figure that was changed by hand, and is no signature: whoever reads this can forge it.
// A field that this release does not know is passed over, so adding one needs no new format.
#include "cli/note/record.h"

#include "cli/note/letters.h"

#include <strings.h>

const char *const field_names[FIELD_COUNT] = {
    [FIELD_LAB] = "Lab",
    [FIELD_ID] = "Record",
    [FIELD_FIRST_RUN] = "Predictions kept since",
    [FIELD_LATEST_RUN] = "Latest run",
    [FIELD_MACHINE] = "Machine",
    [FIELD_COMPILER] = "Compiler and flags",
    [FIELD_MODEL] = "Model",
    [FIELD_MISMATCH] = "Model against machine",
    [FIELD_CONDITIONS] = "Conditions",
    [FIELD_EXERCISE] = "Exercise",
    [FIELD_EXERCISE_FILES] = "Exercise judged on",
    [FIELD_EXERCISE_FIRST_DONE] = "Exercise first done",
    [FIELD_CHALLENGE] = "Challenge",
    [FIELD_CHALLENGE_FILES] = "Challenge judged on",
    [FIELD_CHALLENGE_FIRST_DONE] = "Challenge first done",
    [FIELD_EDITED] = "Edited by hand",
};

const char *const column_names[COLUMN_COUNT] = {
    [COLUMN_VARIANT] = "Variant",   [COLUMN_METRIC] = "Metric", [COLUMN_PREDICTED] = "Predicted",
    [COLUMN_REVISED] = "Revised",   [COLUMN_MODEL] = "Model",   [COLUMN_MEASURED] = "Measured",
    [COLUMN_INTERVAL] = "Interval", [COLUMN_SOURCE] = "Source", [COLUMN_SIZE] = "n",
    [COLUMN_ERROR] = "Error",
};

enum marker marker_of(const char *line) {
    line = skip_spaces(line);
    const char *const rest =
        *line == '<' && starts_with(line, "<!--") ? after_letters(line, "lab-record") : NULL;
    if (!rest)
        return MARKER_NONE;
    const long version = strtol(rest, NULL, 10);
    if (version > RECORD_VERSION)
        return MARKER_NEWER;
    // Text after a marker is the student's, and would be lost with the marker's line.
    const char *const closing = after(rest, "-->");
    if (!closing || *closing)
        return MARKER_DAMAGED;
    return version > 0 ? MARKER_BEGIN : after_letters(rest, "end") ? MARKER_END : MARKER_DAMAGED;
}

static uint64_t add_line(register uint64_t hash, const char *line) {
    const char *const item = after_bullet(line);
    register const char *at = item ? item : skip_spaces(line);
    at += *at == '|';
    register size_t bars = 0; // Those that end a row are optional.
    for (register uint32_t code; (code = (unsigned char)*at++);) {
        if (code >= 0x80) {
            const char *rest = at - 1;
            code = next_plain(&rest);
            code = code < 0x80 ? code : '?';
            at = rest;
        }
        if (code <= ' ' || code == '\\' || code == '*' || code == '_')
            continue;
        if (code == '|') {
            bars++;
            continue;
        }
        for (; bars > 0; bars--)
            hash = HASH_STEP(hash, '|');
        hash = HASH_STEP(hash, code - 'A' < 26 ? code | 0x20 : code);
    }
    return hash;
}

uint64_t record_checksum(const char *const *lines, size_t count) {
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < count; i++)
        if (!is_rule_row(lines[i]) && !is_underline(lines[i]))
            hash = add_line(hash, lines[i]);
    return hash;
}

const char *evidence_title(const char *line) {
    const char *const rest = starts_with(line, "###") ? after_letters(line, "evidence") : NULL;
    return rest && *rest == ':' ? skip_spaces(rest + 1) : NULL;
}

// Returns the string that a wrapped line would continue.
static char **read_item(struct record *record, const char *item) {
    if (record->rows.count > 0) {
        strings_add(&record->claims, item);
        return &record->claims.items[record->claims.count - 1];
    }
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        const char *const rest = after_letters(item, field_names[field]);
        if (rest && *rest == ':') {
            record_set(record, field, trim(copy_string(rest + 1)));
            return &record->fields[field];
        }
    }
    return NULL;
}

// The first row is the header, which sets `order`: the column of each cell.
static void read_row(struct record *record, const char *line, enum column order[COLUMN_COUNT]) {
    struct strings cells = row_cells(line);
    const bool header = cells.count > 0 && !strcasecmp(cells.items[0], column_names[0]);
    struct record_row row = {0};
    for (size_t i = 0; i < cells.count && i < COLUMN_COUNT; i++) {
        if (header) {
            order[i] = 0;
            while (order[i] < COLUMN_COUNT &&
                   strcasecmp(cells.items[i], column_names[order[i]]) != 0)
                order[i]++;
        } else if (order[i] < COLUMN_COUNT && *cells.items[i] && !row.cells[order[i]]) {
            row.cells[order[i]] = cells.items[i];
            cells.items[i] = NULL;
        }
    }
    if (row.cells[COLUMN_VARIANT] && row.cells[COLUMN_METRIC])
        APPEND(struct record_row, &record->rows, row);
    else
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            free(row.cells[column]);
    strings_free(&cells);
}

// Returns the line after the section.
static size_t read_section(struct record *record, const struct lines *block, size_t at) {
    char *const title = trim(copy_string(evidence_title(block->items[at])));
    struct text text = {0};
    while (++at < block->count - 1 && !evidence_title(block->items[at]))
        if (text.length > 0 || *block->items[at])
            text_printf(&text, "%s\n", block->items[at]);
    while (text.length > 0 && text.chars[text.length - 1] == '\n')
        text.length--;
    APPEND(struct section, &record->evidence, (struct section){title, text_take(&text)});
    return at;
}

struct record record_parse(const struct lines *block) {
    struct record record = {0};
    enum column order[COLUMN_COUNT] = {0};
    char **wrapped = NULL;
    size_t at = 1;
    for (; at < block->count - 1 && !evidence_title(block->items[at]); at++) {
        const char *const line = skip_spaces(block->items[at]), *const item = after_bullet(line);
        if (item) {
            wrapped = read_item(&record, item);
        } else if (wrapped && *line) {
            char *const joined = format_string("%s %s", *wrapped, line);
            free(*wrapped);
            *wrapped = joined;
        } else if (starts_with(line, "![") && !record.plot) {
            record.plot = copy_string(line);
        } else if (strchr(line, '|') && !is_rule_row(line)) {
            read_row(&record, line, order);
        } else {
            wrapped = NULL;
        }
    }
    while (at < block->count - 1)
        at = read_section(&record, block, at);
    const char *const stated = after_letters(block->items[at], "lab-record end checksum");
    record.edited =
        !stated || strtoull(stated, NULL, 16) != record_checksum(block->items + 1, at - 1);
    return record;
}

void record_set(struct record *record, enum field field, char *value) {
    free(record->fields[field]);
    record->fields[field] = value;
}

struct record_row *record_row(const struct record_rows *rows, const char *variant,
                              const char *metric) {
    for (size_t i = 0; i < rows->count; i++)
        if (same_letters(rows->items[i].cells[COLUMN_VARIANT], variant) &&
            same_letters(rows->items[i].cells[COLUMN_METRIC], metric))
            return &rows->items[i];
    return NULL;
}

struct section *record_section(struct record *record, const char *title) {
    for (size_t i = 0; i < record->evidence.count; i++)
        if (same_letters(record->evidence.items[i].title, title))
            return &record->evidence.items[i];
    APPEND(struct section, &record->evidence, (struct section){copy_string(title), NULL});
    return &record->evidence.items[record->evidence.count - 1];
}

static bool outcome_starts(const struct record *record, enum task task, const char *words) {
    const char *const outcome =
        record->fields[task == TASK_EXERCISE ? FIELD_EXERCISE : FIELD_CHALLENGE];
    return outcome && after_letters(outcome, words);
}

bool record_task_done(const struct record *record, enum task task) {
    return outcome_starts(record, task, "done");
}

time_t recorded_date(const char *stamp) {
    struct tm parts = {0};
    const time_t date = stamp && strptime(stamp, "%Y-%m-%d %H:%M:%S", &parts) ? timegm(&parts) : 0;
    return date > 0 ? date : 0;
}

const char *record_first_done(const struct record *record, enum task task) {
    enum { SAME_RUN_SECONDS = 60 };
    const bool exercise = task == TASK_EXERCISE;
    const char *const first =
        record->fields[exercise ? FIELD_EXERCISE_FIRST_DONE : FIELD_CHALLENGE_FIRST_DONE];
    if (first || !record_task_done(record, task))
        return first;
    // Without that field there is the outcome's own date. Recording a run renews that, so a date
    // that is the latest run's says only that the pass came at some time since the first run.
    const char *const latest =
        after(record->fields[exercise ? FIELD_EXERCISE : FIELD_CHALLENGE], ", at");
    const time_t gap = recorded_date(latest) - recorded_date(record->fields[FIELD_LATEST_RUN]);
    return gap >= 0 && gap < SAME_RUN_SECONDS ? record->fields[FIELD_FIRST_RUN] : latest;
}

bool record_task_questioned(const struct record *record, enum task task) {
    return outcome_starts(record, task, RECORD_QUESTIONED);
}

const char *record_files(const struct record *record, enum task task) {
    return record->fields[task == TASK_EXERCISE ? FIELD_EXERCISE_FILES : FIELD_CHALLENGE_FILES];
}

bool record_has_contradiction(const struct record *record) {
    for (size_t i = 0; i < record->claims.count; i++)
        if (after_letters(record->claims.items[i], "contradicted"))
            return true;
    return false;
}

void record_rows_free(struct record_rows *rows) {
    for (size_t i = 0; i < rows->count; i++)
        for (enum column column = 0; column < COLUMN_COUNT; column++)
            free(rows->items[i].cells[column]);
    free(rows->items);
    *rows = (struct record_rows){0};
}

void record_free(struct record *record) {
    for (enum field field = 0; field < FIELD_COUNT; field++)
        free(record->fields[field]);
    record_rows_free(&record->rows);
    strings_free(&record->claims);
    free(record->plot);
    for (size_t i = 0; i < record->evidence.count; i++) {
        free(record->evidence.items[i].title);
        free(record->evidence.items[i].text);
    }
    free(record->evidence.items);
    *record = (struct record){0};
}
