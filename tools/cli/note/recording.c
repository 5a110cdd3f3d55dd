#include "cli/note/recording.h"

#include "asm/annotate.h"
#include "base/files.h"
#include "base/machine.h"
#include "cli/model/mismatch.h"
#include "cli/model/nearest.h"
#include "cli/note/letters.h"
#include "cli/note/notebook.h"

#include <sys/utsname.h>

// Frees `plain`. NULL leaves the field out.
static void set_plain(struct record *record, enum field field, char *plain) {
    record_set(record, field, plain ? markdown_of(plain) : NULL);
    free(plain);
}

static char *describe_machine(void) {
    struct text text = {0};
    struct utsname system;
    char *const cpu = machine_cpu_name();
    text_printf(&text, "%s", *cpu ? cpu : "a CPU that gives no name");
    if (uname(&system) == 0)
        text_printf(&text, ", %s %s", system.sysname, system.machine);
    if (machine_is_virtual())
        text_printf(&text, ", in a virtual machine");
    for (int level = 1; level <= CACHE_LEVELS; level++)
        if (machine_cache(level).bytes > 0)
            text_printf(&text, "%s L%d %s", level == 1 ? "; data caches" : ",", level,
                        format_bytes(machine_cache(level).bytes).text);
    free(cpu);
    return text_take(&text);
}

// From the listing, which says how the binary that ran was built.
static char *describe_build(const char *path) {
    char *const listing = read_text(path, NULL);
    const char *const line = listing ? after(listing, MARK_BUILT_WITH) : NULL;
    char *const build = line ? copy_span(line, strcspn(line, "\n")) : copy_string("not known");
    free(listing);
    return build;
}

// In a process of its own, as a loop that llvm-mca refuses must not stop the recording.
static char *ask_model(const struct lab_folder *lab, struct results *results) {
    char *const launcher = format_string("%s/tools/lab", course_root());
    struct finished run =
        run_program((const char *[]){"bash", launcher, "predict", lab->number, "--csv", NULL}, "");
    const bool answered = results_read_csv(run.out, results) && results->count > 0;
    finished_free(&run);
    free(launcher);
    if (!answered)
        return format_string("none; `tools/lab predict %s` says why", lab->number);
    const struct mca mca = mca_for_this_machine();
    free(mca.path);
    return format_string("llvm-mca %d for %s%s, which assumes that every load hits L1", mca.version,
                         mca.host_cpu, mca.is_nearest ? " (the nearest CPU that it knows)" : "");
}

static const char *describe_conditions(const struct trial *trial) {
    if (trial->run.report.emulated)
        return "under an emulator, so times are meaningless";
    return trial->run.report.disturbances ? "disturbed by other work, so times may read slow"
                                          : "no disturbance was detected";
}

static void set_cell(struct record_row *row, enum column column, const char *text) {
    free(row->cells[column]);
    row->cells[column] = *text ? copy_string(text) : NULL;
}

static const struct result *figure_for(const struct results *results,
                                       const struct record_row *row) {
    for (size_t i = 0; i < results->count; i++)
        if (same_letters(results->items[i].variant, row->cells[COLUMN_VARIANT]) &&
            same_letters(metric_name(results->items[i].metric), row->cells[COLUMN_METRIC]))
            return &results->items[i];
    return NULL;
}

static void fill_row(struct record_row *row, const struct result *measured,
                     const struct result *model) {
    for (enum column column = COLUMN_MODEL; column < COLUMN_COUNT; column++)
        set_cell(row, column, "");
    if (model)
        set_cell(row, COLUMN_MODEL, format_number(model->figure.value, 3).text);
    set_cell(row, COLUMN_SOURCE, measured ? source_name(measured->source) : "not measured");
    if (!measured)
        return;
    const struct interval figure = measured->figure;
    set_cell(row, COLUMN_MEASURED, format_number(figure.value, 3).text);
    set_cell(row, COLUMN_SIZE, format_number(measured->size, 1).text);
    if (figure.low < figure.high)
        row->cells[COLUMN_INTERVAL] = format_string("%s-%s", format_number(figure.low, 3).text,
                                                    format_number(figure.high, 3).text);
    const char *const typed = row->cells[COLUMN_PREDICTED];
    if (typed && measured->source != SOURCE_EMULATED)
        set_cell(
            row, COLUMN_ERROR,
            quantity_error(read_quantity(typed, row->cells[COLUMN_METRIC]), figure.value).text);
}

// Beside the predictions go the other variants on the same metrics, and every variant's time.
static void add_rows(struct record_rows *rows, const struct results *results) {
    bool wanted[METRIC_COUNT] = {0}, has_cycles = false;
    for (size_t i = 0; i < results->count; i++)
        has_cycles |= results->items[i].metric == METRIC_CYCLES;
    wanted[has_cycles ? METRIC_CYCLES : METRIC_NS] = true;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        for (size_t i = 0; i < rows->count; i++)
            wanted[metric] |=
                same_letters(rows->items[i].cells[COLUMN_METRIC], metric_name(metric));
        for (size_t i = 0; wanted[metric] && i < results->count; i++) {
            const struct result *const result = &results->items[i];
            if (result->metric == metric && !record_row(rows, result->variant, metric_name(metric)))
                APPEND(struct record_row, rows,
                       (struct record_row){{[COLUMN_VARIANT] = copy_string(result->variant),
                                            [COLUMN_METRIC] = copy_string(metric_name(metric))}});
        }
    }
}

// Lateness is counted from the first pass. `now` stands in when there has been none before.
static void keep_first_done(struct record *record, enum task task, const char *now) {
    const char *const earlier = record_first_done(record, task), *const first =
                                                                     earlier ? earlier : now;
    if (first)
        record_set(record,
                   task == TASK_EXERCISE ? FIELD_EXERCISE_FIRST_DONE : FIELD_CHALLENGE_FIRST_DONE,
                   format_string("%.*s", (int)strlen("2031-01-19 09:15:40 UTC"), first));
}

// False when the record keeps what it had: noise does not take back what an earlier run has shown.
static bool record_outcome(struct note *note, const struct trial *trial, const char *files) {
    struct record *const record = &note->record;
    if (trial->outcome == OUTCOME_INCONCLUSIVE && record_task_done(record, trial->task))
        return false;
    const bool exercise = trial->task == TASK_EXERCISE;
    const bool explained = trial->outcome == OUTCOME_QUESTIONED && trial_passes(trial, note);
    char *const now = time_stamp();
    keep_first_done(record, trial->task, trial_passes(trial, note) ? now : NULL);
    set_plain(record, exercise ? FIELD_EXERCISE : FIELD_CHALLENGE,
              format_string("%s, at %s: %s",
                            explained ? RECORD_QUESTIONED : outcome_name(trial->outcome), now,
                            trial->detail));
    set_plain(record, exercise ? FIELD_EXERCISE_FILES : FIELD_CHALLENGE_FILES, copy_string(files));
    free(now);
    return true;
}

static void record_verdicts(struct record *record, const struct trial *trial) {
    strings_free(&record->claims);
    for (size_t i = 0; i < trial->judged; i++) {
        char *const plain =
            format_string("%s (%s)", trial->claims.items[i].words, trial->rulings[i].detail);
        char *const words = markdown_of(plain);
        strings_keep(&record->claims,
                     format_string("**%s**: %s", verdict_name(trial->rulings[i].verdict), words));
        free(words);
        free(plain);
    }
}

enum rows { ROWS_OF_LAB = 1, ROWS_OF_YOURS = 2 };

static void fill_rows(struct record *record, unsigned which, const struct results *measured,
                      const struct results *model) {
    for (size_t i = 0; i < record->rows.count; i++) {
        struct record_row *const row = &record->rows.items[i];
        if (which &
            (same_letters(row->cells[COLUMN_VARIANT], "yours") ? ROWS_OF_YOURS : ROWS_OF_LAB))
            fill_row(row, figure_for(measured, row), figure_for(model, row));
    }
}

bool trial_passes(const struct trial *trial, const struct note *note) {
    return trial->outcome == OUTCOME_DONE ||
           (trial->outcome == OUTCOME_QUESTIONED && is_answered(&note->contradiction));
}

void record_trial(struct note *note, const struct lab_folder *lab, const struct trial *trial,
                  const char *files) {
    struct record *const record = &note->record;
    const struct results *const measured = &trial->run.report.results;
    char *const listing = format_string("%s/bin/%s.s", course_root(), lab->number);
    struct results model = {0};
    for (enum task task = 0; task < TASK_COUNT; task++)
        keep_first_done(record, task, NULL);
    record_set(record, FIELD_LATEST_RUN, time_stamp());
    set_plain(record, FIELD_MACHINE, describe_machine());
    set_plain(record, FIELD_COMPILER, describe_build(listing));
    set_plain(record, FIELD_MODEL, ask_model(lab, &model));
    set_plain(record, FIELD_MISMATCH, model.count > 0 ? model_mismatch(listing, measured) : NULL);
    free(listing);
    set_plain(record, FIELD_CONDITIONS, copy_string(describe_conditions(trial)));
    record_verdicts(record, trial);
    add_rows(&record->rows, measured);
    fill_rows(record, ROWS_OF_LAB | (record_outcome(note, trial, files) ? ROWS_OF_YOURS : 0),
              measured, &model);
    results_free(&model);
}

void record_pass(struct note *note, const struct lab_folder *lab, const struct trial *trial,
                 const char *files) {
    record_outcome(note, trial, files);
    if (trial->task != TASK_EXERCISE)
        return;
    struct results model = {0};
    free(ask_model(lab, &model));
    fill_rows(&note->record, ROWS_OF_YOURS, &trial->run.report.results, &model);
    results_free(&model);
}
