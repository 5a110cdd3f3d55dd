// Reads each student's note for a lab, and gives the points that need no judgement.
#include "instructor/grade/assess.h"

#include "cli/note/letters.h"
#include "cli/note/progress.h"
#include "instructor/grade/code.h"
#include "instructor/grade/copies.h"

static char *find_revisions(const struct note *note) {
    struct text words = {0};
    for (size_t i = 0; i < note->record.rows.count && words.length < 400; i++) {
        char *const *const cells = note->record.rows.items[i].cells;
        const struct prediction *const now =
            note_prediction(note, cells[COLUMN_VARIANT], cells[COLUMN_METRIC]);
        const char *const first = cells[COLUMN_PREDICTED];
        const bool differs =
            now && !(first && (same(first, now->typed) ||
                               same_quantity(read_quantity(first, now->metric), now->quantity)));
        const char *const later = differs ? now->typed : cells[COLUMN_REVISED];
        if (later)
            text_printf(&words, "%s%.64s %.64s from %.40s to %.40s",
                        words.length ? ", " : "after the first run: ", cells[COLUMN_VARIANT],
                        cells[COLUMN_METRIC], first ? first : "none", later);
    }
    return words.chars;
}

// The share of the template's rows that have a first prediction. Each adds its dot.
static double collect_predictions(struct graded_lab *lab, const struct note *note, bool recorded) {
    size_t rows = 0, made = 0;
    for (size_t i = 0; i < lab->template.predictions.count; i++) {
        const struct prediction *const asked = &lab->template.predictions.items[i];
        if (!note_owes(note, asked))
            continue;
        rows++;
        const struct record_row *const row =
            recorded ? record_row(&note->record.rows, asked->variant, asked->metric) : NULL;
        if (!row || !row->cells[COLUMN_PREDICTED]) {
            const struct prediction *const typed =
                note_prediction(note, asked->variant, asked->metric);
            made += typed && typed->quantity.state == QUANTITY_READ;
            continue;
        }
        const struct quantity first = read_quantity(row->cells[COLUMN_PREDICTED], asked->metric);
        const char *const figure = row->cells[COLUMN_MEASURED], *const source =
                                                                    row->cells[COLUMN_SOURCE];
        char *end = NULL;
        const double measured = figure ? strtod(figure, &end) : NAN;
        made += first.state == QUANTITY_READ;
        if (source && same_letters(source, source_name(SOURCE_EMULATED)))
            continue;
        if (first.state == QUANTITY_READ && end != figure && isfinite(measured) && measured >= 0)
            APPEND(struct dot, &lab->dots,
                   (struct dot){i, first.low / 2 + first.high / 2, measured,
                                source && same_letters(source, source_name(SOURCE_SIMULATED))});
    }
    return rows ? (double)made / (double)rows : 1;
}

// An item that is named after a question has nothing to wait for when that has no answer.
static bool has_prose_for(const struct note *note, const struct item *item) {
    if (same_letters(item->name, "challenge") && note->challenge.found)
        return is_answered(&note->challenge);
    bool any = false;
    for (size_t i = 0; i < note->answers.count; i++) {
        if (note->answers.items[i].found &&
            same_letters(note->answers.items[i].heading, item->name))
            return is_answered(&note->answers.items[i]);
        // Under a heading that was changed, there may be an answer that only a reader can find.
        any |= is_answered(&note->answers.items[i]) || !note->answers.items[i].found;
    }
    return any;
}

static void raise_flags(const struct graded_lab *lab, struct entry *entry,
                        const struct note *note) {
    struct progress progress = progress_of(note, &lab->template, &lab->folder);
    bool exercise_counts = false;
    for (size_t i = 0; i < lab->scheme.count; i++)
        exercise_counts |= lab->scheme.items[i].kind == ITEM_EXERCISE;
    if (progress.step < (exercise_counts ? STEP_DONE : STEP_EXERCISE))
        raise_flag(entry, FLAG_UNFINISHED, copy_string(progress.lack));
    progress_free(&progress);
    char *const revisions = find_revisions(note);
    if (revisions)
        raise_flag(entry, FLAG_REVISED, revisions);
    if (note->record.edited || note->record.fields[FIELD_EDITED])
        raise_flag(entry, FLAG_EDITED,
                   copy_string(note->record.edited
                                   ? "the record is not as the tool wrote it"
                                   : "the tool found a hand edit, and recorded again"));
}

static void summarise(struct entry *entry, const struct note *note) {
    uint64_t answers = HASH_START;
    for (size_t i = 0; i < note->answers.count; i++) {
        const struct text *const letters = &note->answers.items[i].letters;
        if (note->answers.items[i].found || !note->answers.items[i].added)
            answers = hash_string(answers, letters->length ? letters->chars : "");
    }
    entry->fingerprint = (uint32_t)(answers >> 32);
    entry->signature = note->student ? as_utf8(format_string("%.200s", note->student)) : NULL;
}

// Work is as late as the last thing that earned it points, so recording it again changes nothing.
// An upload that Canvas calls late is another matter: it came after all that its record shows.
static void date_work(const struct graded_lab *lab, struct entry *entry,
                      const struct record *record) {
    const struct upload *const upload = &entry->file->upload;
    if (record->fields[FIELD_LATEST_RUN])
        entry->recorded =
            recorded_date(record->fields[upload->late ? FIELD_LATEST_RUN : FIELD_FIRST_RUN]);
    for (size_t i = 0; i < lab->scheme.count && lab->scheme.due && !upload->date; i++) {
        const enum task task = task_of(&lab->scheme.items[i]);
        if (task < TASK_COUNT && !lab->scheme.items[i].extra && record_task_done(record, task))
            entry->passed[task] = recorded_date(record_first_done(record, task));
    }
}

static void find_pictures(const struct entry *entry, const struct note *note) {
    const struct handed_files *const files = &entry->student->files;
    for (size_t i = 0; i < note->lines.count; i++) {
        const char *line = note->lines.items[i];
        if ((*line != '!' && *line != ' ') || !is_picture(line = skip_spaces(line)))
            continue;
        char *const name = picture_name(line);
        const struct handed *const file = handed_picture(files, entry->file, name);
        if (file)
            files->items[file - files->items].shown = true;
        free(name);
    }
}

// A file that may be the note, or hold it, in a form that cannot be read; NULL without one.
static const struct handed *stand_in(const struct handed_files *files, int lab) {
    for (const struct handed *file = files->items; file < files->items + files->count; file++) {
        if ((file->kind != FILE_OTHER && file->kind != FILE_ZIP) ||
            (file->lab >= 0 && file->lab != lab))
            continue;
        // Beside a note that came with it, a document with no lab in its name is an attachment.
        bool alone = true;
        for (size_t i = 0; i < files->count; i++)
            alone &= files->items[i].kind != FILE_NOTE || files->items[i].batch != file->batch;
        const bool archive = has_ending(file->name, "zip rar 7z tar gz tgz xz bz2");
        const bool document =
            has_ending(file->name, "md txt pdf doc docx odt rtf pages html png jpg jpeg") &&
            !is_one_of(file->name, "README.md example.md");
        if (file->fault || (archive && (alone || file->kind != FILE_ZIP)) ||
            (document && (alone || file->lab == lab)) || (alone && file->lab == lab))
            return file;
    }
    return NULL;
}

// The note has a fault, or is `missing`, unless there is one to mark.
static struct note find_note(const char *root, const struct graded_lab *lab, struct entry *entry) {
    const struct handed_files *const files = &entry->student->files;
    size_t rivals;
    const struct handed *const file = handed_for(files, FILE_NOTE, lab->number, &rivals);
    const struct handed *const other = file ? NULL : stand_in(files, lab->number);
    if (other && other->fault == link_leaves)
        return (struct note){.fault = copy_string(link_leaves)};
    if (other)
        return (struct note){.fault = format_string(
                                 "there is no %s.md, but there is %s: %s", lab->folder.number,
                                 other->name, other->fault ? other->fault : "look at it yourself")};
    if (!file)
        return (struct note){.missing = true};
    if (rivals > 1) {
        char *const place = handed_place(file, root);
        raise_flag(entry, FLAG_SEVERAL,
                   format_string("of %zu files, %s was graded", rivals, place));
        free(place);
    }
    const struct note note = handed_note(file, &lab->template);
    entry->file = note.fault ? NULL : file;
    return note;
}

static struct gist assess(struct graded_lab *lab, struct task_review reviews[TASK_COUNT],
                          size_t student) {
    struct entry *const entry = &lab->entries[student];
    struct note note = find_note(reviews[0].students->root, lab, entry);
    const bool recorded = entry->file && note_is_for(&note, &lab->folder);
    double shares[ITEM_BY_HAND] = {0};
    if (note.fault) {
        raise_flag(entry, FLAG_UNREADABLE, copy_string(note.fault));
    } else if (note.missing) {
        raise_flag(entry, FLAG_MISSING, format_string("there is no %s.md", lab->folder.number));
    } else {
        summarise(entry, &note);
        find_pictures(entry, &note);
        date_work(lab, entry, &note.record);
        raise_flags(lab, entry, &note);
        shares[ITEM_PREDICTIONS] = collect_predictions(lab, &note, recorded);
        shares[ITEM_RECORD] = recorded && note.record.fields[FIELD_LATEST_RUN];
        shares[ITEM_ANSWERS] = note_answered_share(&note);
    }
    const struct record *const record = recorded ? &note.record : NULL;
    shares[ITEM_EXERCISE] = review_student(&reviews[TASK_EXERCISE], student, record);
    shares[ITEM_CHALLENGE] = review_student(&reviews[TASK_CHALLENGE], student, record);
    for (size_t i = 0; i < lab->scheme.count; i++) {
        const struct item *const item = &lab->scheme.items[i];
        // Work that could not be read waits, as a 0 would say that there was none.
        if (note.fault)
            entry->found[i] = item->extra ? 0 : NAN;
        else if (item->kind < ITEM_BY_HAND)
            entry->found[i] = round(100 * item->points * shares[item->kind]) / 100;
        else
            entry->found[i] = has_prose_for(&note, item) ? NAN : 0;
    }
    const struct gist gist = gist_of(&note);
    note_free(&note);
    return gist;
}

// Work for this lab that has no sure owner, and could be that student's; NULL without any.
static const char *unmatched_work(const struct graded_lab *lab, const struct handins *students,
                                  const struct student *student) {
    for (size_t i = 0; i < students->strays.count; i++) {
        const char *const name = base_name(students->strays.items[i]);
        if (lab_in_name(name) == lab->number || (lab_in_name(name) < 0 && has_ending(name, "zip")))
            return students->strays.items[i];
    }
    for (size_t i = 0; i < students->count && (student->person || student->doubt); i++) {
        const struct student *const other = &students->items[i];
        if (other->doubt && !lab->entries[i].flags[FLAG_MISSING] &&
            (student->person || same(student->name, other->name)))
            return other->label;
    }
    return NULL;
}

// A 0 says that nothing was handed in, which is not known while some work has no owner.
static void wait_for_unmatched(struct graded_lab *lab, const struct handins *students) {
    bool any = students->strays.count > 0;
    for (size_t i = 0; i < students->count; i++)
        any |= students->items[i].doubt != NULL;
    for (struct entry *entry = lab->entries; any && entry < lab->entries + students->count;
         entry++) {
        const char *const work =
            entry->flags[FLAG_MISSING] ? unmatched_work(lab, students, entry->student) : NULL;
        if (work)
            raise_flag(
                entry, FLAG_UNMATCHED,
                format_string("%s may be theirs, so their points wait; match it, or move it away",
                              work));
        for (size_t i = 0; work && i < lab->scheme.count; i++)
            entry->found[i] = lab->scheme.items[i].extra ? 0 : NAN;
    }
}

static void assess_lab(struct graded_lab *lab, const struct handins *students,
                       const struct reruns *reruns) {
    lab->entries = NEW(struct entry, students->count);
    struct gist *const gists = NEW(struct gist, students->count + 1);
    struct task_review reviews[TASK_COUNT];
    for (enum task task = 0; task < TASK_COUNT; task++)
        reviews[task] = review_begin(task, lab, students, reruns);
    for (size_t i = 0; i < students->count; i++) {
        lab->entries[i].student = &students->items[i];
        for (size_t j = 0; j < TYPED_COUNT; j++)
            lab->entries[i].typed[j] = NAN;
        gists[i] = assess(lab, reviews, i);
    }
    wait_for_unmatched(lab, students);
    flag_copied_notes(lab, gists, students->count);
    for (enum task task = 0; task < TASK_COUNT; task++)
        review_finish(&reviews[task]);
}

void assess_class(struct class *class) {
    struct reruns reruns = reruns_read(&class->students);
    for (size_t i = 0; i < class->lab_count; i++)
        assess_lab(&class->labs[i], &class->students, &reruns);
    reruns_free(&reruns);
}
