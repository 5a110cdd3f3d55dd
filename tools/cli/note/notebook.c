// The only code that writes to a student's note. A command opens the note, changes its record in
// memory, perhaps for half a minute, and saves:
//
//     struct note note = notebook_open(lab);
//     ... change note.record ...
//     notebook_save(lab, &note.record);
//
// Saving reads the file again and replaces only the record, so what the student typed meanwhile is
// kept. Opening copies the predictions into the record, which is what makes them count: they are
// there before any figure is.
#include "cli/note/notebook.h"

#include "base/files.h"
#include "base/gauge.h"
#include "cli/note/letters.h"
#include "cli/note/progress.h"
#include "cli/note/splice.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

char *time_stamp(void) {
    const time_t now = time(NULL);
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y-%m-%d %H:%M:%S UTC", gmtime(&now));
    return copy_string(stamp);
}

static void begin_record(struct record *record, const struct lab_folder *lab) {
    record_set(record, FIELD_LAB, copy_string(lab->name));
    if (!record->fields[FIELD_FIRST_RUN])
        record_set(record, FIELD_FIRST_RUN, time_stamp());
    if (record->fields[FIELD_ID])
        return;
    char *const seed = format_string("%f %ld %ld", now_ns(), (long)getpid(), (long)time(NULL));
    record_set(record, FIELD_ID, format_string("%016" PRIx64, hash_string(HASH_START, seed)));
    free(seed);
}

// A prediction is a first one only while the record has no row for it. Once a figure has been
// recorded, whatever is typed for it is a revision.
static void keep_prediction(struct record *record, const struct prediction *prediction) {
    struct record_row *const row =
        record_row(&record->rows, prediction->variant, prediction->metric);
    if (!row) {
        APPEND(struct record_row, &record->rows,
               (struct record_row){{[COLUMN_VARIANT] = copy_string(prediction->variant),
                                    [COLUMN_METRIC] = copy_string(prediction->metric),
                                    [COLUMN_PREDICTED] = copy_string(prediction->typed)}});
        return;
    }
    const char *const first = row->cells[COLUMN_PREDICTED];
    const bool kept =
        first && same_quantity(read_quantity(first, prediction->metric), prediction->quantity);
    free(row->cells[COLUMN_REVISED]);
    row->cells[COLUMN_REVISED] = kept ? NULL : copy_string(prediction->typed);
}

// `needed` is the step that the note must have reached.
static struct note read_own(const struct lab_folder *lab, enum step needed) {
    char *const path = note_path(lab, ".md");
    struct note template = note_template(lab);
    const struct note note = note_read(path, &template);
    struct progress progress = progress_of(&note, &template, lab);
    if (progress.step == STEP_START)
        fail(STATUS_FAILED, "there is no notes/%s.md; create it with `tools/lab note %s`",
             lab->number, lab->number);
    if (progress.step == STEP_MEND)
        fail(STATUS_FAILED, "notes/%s.md is left as it is: %s", lab->number, progress.lack);
    if (progress.step < needed)
        fail(STATUS_FAILED,
             "nothing is recorded, as a prediction counts only before the run: in notes/%s.md, %s",
             lab->number, progress.lack);
    progress_free(&progress);
    note_free(&template);
    free(path);
    return note;
}

struct note notebook_open(const struct lab_folder *lab) {
    struct note note = read_own(lab, STEP_RECORD);
    begin_record(&note.record, lab);
    for (size_t i = 0; i < note.predictions.count; i++)
        keep_prediction(&note.record, &note.predictions.items[i]);
    return note;
}

// Frees `path`.
static void write_or_fail(char *path, const struct text *bytes) {
    const char *why;
    if (!replace_file(path, bytes->chars, bytes->length, &why))
        fail(STATUS_FAILED,
             "cannot write notes/%s: %s; the note is as it was, so mend that and "
             "run this again",
             base_name(path), why);
    free(path);
}

// What was typed inside the block is about to be replaced, and may have been an answer.
static void set_aside(const struct lab_folder *lab, const struct note *note) {
    char *path = NULL;
    for (int copy = 1; !path || file_exists(path); copy++) {
        char suffix[32];
        snprintf(suffix, sizeof suffix, ".md.edited-%d", copy);
        free(path);
        path = note_path(lab, suffix);
    }
    write_or_fail(copy_string(path), &note->bytes);
    complain("the record in notes/%s.md was edited by hand, and will say so; your version is kept "
             "as notes/%s",
             lab->number, base_name(path));
    free(path);
}

// Another command may have added evidence while this one was measuring.
static void keep_evidence(struct record *record, const struct record *saved) {
    for (size_t i = 0; i < saved->evidence.count; i++) {
        const struct section *const section = &saved->evidence.items[i];
        struct section *const ours = record_section(record, section->title);
        ours->text = ours->text ? ours->text : copy_string(section->text);
    }
}

void notebook_save(const struct lab_folder *lab, struct record *record) {
    struct note note = read_own(lab, STEP_PREDICT);
    if (note.record.edited)
        set_aside(lab, &note);
    record->edited |= note.record.edited;
    keep_evidence(record, &note.record);
    if (record->edited && !record->fields[FIELD_EDITED]) {
        char *const now = time_stamp();
        record_set(record, FIELD_EDITED, format_string("before %s", now));
        free(now);
    }
    char *const block = as_utf8(record_text(record));
    const struct text bytes = splice_block(&note, block);
    if (bytes.length > (size_t)NOTE_LIMIT_KIB << 10)
        fail(STATUS_FAILED, "notes/%s.md would pass the limit of %d KiB; shorten it", lab->number,
             NOTE_LIMIT_KIB);
    write_or_fail(note_path(lab, ".md"), &bytes);
    free(bytes.chars);
    free(block);
    note_free(&note);
}
