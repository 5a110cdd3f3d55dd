// A lab is a fixed row of steps: predict, record a run, sign, answer, do the exercise. A student is
// at the first step that their note does not show as done. There is no other state to keep or lose,
// so `next`, `list`, `check` and `grade` always agree, on whichever machine they read the note.
#include "cli/note/progress.h"

#include "base/files.h"
#include "base/table.h"
#include "cli/note/digest.h"

#include <limits.h>

static char *row_fault(const struct note *note, const struct prediction *row) {
    const struct prediction *const first = note_prediction(note, row->variant, row->metric);
    if (row->quantity.state == QUANTITY_UNCLEAR)
        return format_string("line %zu predicts '%.60s' for %.64s %.64s, which %s", row->line,
                             row->typed, row->variant, row->metric, row->quantity.why);
    if (first != row && row->quantity.state == QUANTITY_READ &&
        !same_quantity(first->quantity, row->quantity))
        return format_string("lines %zu and %zu both predict %.64s %.64s; delete one", first->line,
                             row->line, row->variant, row->metric);
    return NULL;
}

// Which predictions are blank, unclear or gone; NULL when all can be read.
static char *prediction_fault(const struct note *note, const struct note *template) {
    char *fault = NULL;
    for (size_t i = 0; i < template->predictions.count && !fault; i++) {
        const struct prediction *const row = &template->predictions.items[i];
        if (note_owes(note, row) && !note_prediction(note, row->variant, row->metric))
            fault = format_string("the table of predictions lacks the row `| %s | %s | ? |`; put "
                                  "it back",
                                  row->variant, row->metric);
    }
    struct strings blanks = {0};
    for (size_t i = 0; i < note->predictions.count && !fault; i++) {
        const struct prediction *const row = &note->predictions.items[i];
        fault = row_fault(note, row);
        if (row->quantity.state == QUANTITY_BLANK)
            strings_keep(&blanks, format_string("%.64s %.64s", row->variant, row->metric));
    }
    if (!fault && blanks.count > 0) {
        char *const names = strings_join(&blanks, ", ");
        fault = format_string("the prediction is still ? for %.400s", names);
        free(names);
    }
    strings_free(&blanks);
    return fault;
}

static char *answer_fault(const struct note *note) {
    if (note->answers.count > 0 && note->answers.items[0].filler)
        return copy_string("the answers are too short to explain anything; write a sentence or two "
                           "under each heading");
    struct strings open = {0};
    for (size_t i = 0; i < note->answers.count; i++)
        if (!is_answered(&note->answers.items[i]) &&
            !(note->earlier && note->answers.items[i].added))
            strings_keep(&open, format_string("%s%s", note->answers.items[i].heading,
                                              note->answers.items[i].found ? "" : " (no heading)"));
    char *const names = strings_join(&open, ", ");
    char *const fault = open.count > 0 ? format_string("there is no answer under %s", names) : NULL;
    free(names);
    strings_free(&open);
    return fault;
}

char *task_advice(const struct lab_folder *lab, enum task task) {
    const char *const flag = task == TASK_CHALLENGE ? " --challenge" : "";
    return format_string("Make `yours` right and fast in labs/%s/%s.c, then run `tools/lab check "
                         "%s%s`. If you are stuck: `tools/lab hint %s%s`.",
                         lab->name, task_name(task), lab->number, flag, lab->number, flag);
}

static char *advice_for(enum step step, const struct lab_folder *lab, const char *lack) {
    const char *const n = lab->number;
    switch (step) {
    case STEP_START:
        return format_string("Start lab %s: read labs/%s/README.md up to its first run, and create "
                             "your note with `tools/lab note %s`.",
                             n, lab->name, n);
    case STEP_MEND: return format_string("Mend notes/%s.md: %s.", n, lack);
    case STEP_PREDICT:
        return format_string("Write your predictions in notes/%s.md: %s. Then record a run with "
                             "`tools/lab note %s`.",
                             n, lack, n);
    case STEP_RECORD:
        return format_string("Record a run beside your predictions with `tools/lab note %s`.", n);
    case STEP_SIGN: return format_string("Write your name after `Student:` in notes/%s.md.", n);
    case STEP_ANSWER:
        return format_string(
            "Read labs/%s/%s, and answer the questions in notes/%s.md: %s.", lab->name,
            lab_has(lab, "explained.md") ? "explained.md" : "README.md to its end", n, lack);
    case STEP_EXPLAIN:
        return format_string("If you changed the kernel or its flags, undo that and run `tools/lab "
                             "note %s`. If not, your machine differs from the lesson's: say how, "
                             "under a new heading `## Contradiction` in notes/%s.md.",
                             n, n);
    case STEP_EXERCISE: return task_advice(lab, TASK_EXERCISE);
    case STEP_RECHECK:
        return format_string("labs/%s/exercise.c has changed since it passed. Run `tools/lab check "
                             "%s` again.",
                             lab->name, n);
    case STEP_DONE: break;
    }
    return format_string("Lab %s is done. Hand in notes/%s.md, with its pictures.", n, n);
}

// Takes over `lack`.
static struct progress lacking(enum step step, const struct lab_folder *lab, char *lack) {
    return (struct progress){step, lack, advice_for(step, lab, lack)};
}

struct progress progress_at(enum step step, const struct lab_folder *lab) {
    static const char *const lacks[STEP_DONE + 1] = {
        [STEP_START] = "there is no note yet",
        [STEP_RECORD] = "no run is recorded",
        [STEP_SIGN] = "there is no name after Student:",
        [STEP_EXPLAIN] = "a claim is contradicted, and the note does not say why",
        [STEP_EXERCISE] = "the exercise is not recorded as done",
        [STEP_RECHECK] = "the exercise has changed since it passed",
    };
    return lacking(step, lab, copy_string(lacks[step] ? lacks[step] : ""));
}

struct progress progress_of(const struct note *note, const struct note *template,
                            const struct lab_folder *lab) {
    char *lack;
    if (note->missing)
        return progress_at(STEP_START, lab);
    if (note->fault)
        return lacking(STEP_MEND, lab, copy_string(note->fault));
    if (note->record.fields[FIELD_LAB] && !note_is_for(note, lab))
        return lacking(STEP_MEND, lab,
                       copy_string("its record is of another lab; rename the file, or delete the "
                                   "record from one marker to the other"));
    if ((lack = prediction_fault(note, template)))
        return lacking(STEP_PREDICT, lab, lack);
    if (!note->record.fields[FIELD_LATEST_RUN] || !note_is_for(note, lab))
        return progress_at(STEP_RECORD, lab);
    if (!note->student)
        return progress_at(STEP_SIGN, lab);
    if ((lack = answer_fault(note)))
        return lacking(STEP_ANSWER, lab, lack);
    if (record_has_contradiction(&note->record) && !is_answered(&note->contradiction))
        return progress_at(STEP_EXPLAIN, lab);
    return progress_at(record_task_done(&note->record, TASK_EXERCISE) ? STEP_DONE : STEP_EXERCISE,
                       lab);
}

bool task_has_changed(const struct record *record, const struct lab_folder *lab, enum task task) {
    const char *const recorded = record_files(record, task);
    char *const name = format_string("%s.c", task_name(task)), *const path = lab_path(lab, name);
    char *const text = recorded ? read_text(path, NULL) : NULL;
    const bool changed = text && !digest_matches(recorded, name, text);
    free(text);
    free(path);
    free(name);
    return changed;
}

struct progress progress_read(const struct lab_folder *lab) {
    char *const path = note_path(lab, ".md");
    struct note template = note_template(lab), note = note_read(path, &template);
    struct progress progress = progress_of(&note, &template, lab);
    if (progress.step == STEP_DONE && task_has_changed(&note.record, lab, TASK_EXERCISE)) {
        progress_free(&progress);
        progress = progress_at(STEP_RECHECK, lab);
    }
    note_free(&note);
    note_free(&template);
    free(path);
    return progress;
}

void progress_free(struct progress *progress) {
    free(progress->lack);
    free(progress->advice);
}

// Lower comes first. Lab 00 is the way in, so for a student who is already in it comes last.
static int urgency(enum step step, const struct lab_folder *lab, bool under_way) {
    return step != STEP_START ? 0 : under_way && same(lab->number, "00") ? 2 : 1;
}

bool current_lab(struct lab_folder *lab) {
    const struct labs labs = all_labs();
    enum step *const steps = NEW(enum step, labs.count + 1);
    bool under_way = false;
    for (size_t i = 0; i < labs.count; i++) {
        struct progress progress = progress_read(&labs.items[i]);
        steps[i] = progress.step;
        under_way |= steps[i] != STEP_START;
        progress_free(&progress);
    }
    int best = INT_MAX;
    for (size_t i = 0; i < labs.count; i++)
        if (steps[i] != STEP_DONE && urgency(steps[i], &labs.items[i], under_way) < best) {
            *lab = labs.items[i];
            best = urgency(steps[i], lab, under_way);
        }
    free(steps);
    free(labs.items);
    return best < INT_MAX;
}

struct lab_folder chosen_lab(const char *typed) {
    struct lab_folder lab;
    if (typed)
        return named_lab(typed);
    if (!current_lab(&lab))
        fail(STATUS_USAGE, "every lab is done; name one (%s)", course_numbers());
    return lab;
}

void print_next_step(const struct lab_folder *lab) {
    struct lab_folder in_hand;
    if (!lab && !current_lab(&in_hand)) {
        puts("next: Every lab is done. Hand in the notes folder.");
        return;
    }
    struct progress progress = progress_read(lab ? lab : &in_hand);
    print_wrapped(stdout, "next: ", progress.advice);
    progress_free(&progress);
}
