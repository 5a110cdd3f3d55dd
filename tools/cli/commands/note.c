// tools/lab note: creates a lab's note, or records a run in it.
#include "base/files.h"
#include "base/table.h"
#include "cli/arguments.h"
#include "cli/chart/lab_plot.h"
#include "cli/commands/commands.h"
#include "cli/note/digest.h"
#include "cli/note/notebook.h"
#include "cli/note/progress.h"
#include "cli/note/recording.h"

#include <sys/stat.h>

static const char help[] =
    "usage: tools/lab note NN [--no-plot]\n"
    "\n"
    "Creates notes/NN.md. Once you have filled in its predictions, runs the lab and\n"
    "records the results beside them. It changes nothing that you wrote.\n"
    "\n"
    "  --no-plot  skip the sweep, which takes up to 30 s; an earlier plot stays\n"
    "\n"
    "example: tools/lab note 03\n";

static void create(const struct lab_folder *lab, const char *path) {
    struct note template = note_template(lab);
    char *const folder = format_string("%s/notes", course_root());
    mkdir(folder, 0777);
    const char *why;
    if (!replace_file(path, template.bytes.chars, template.bytes.length, &why))
        fail(STATUS_FAILED, "cannot write notes/%s.md: %s; mend that and run this again",
             lab->number, why);
    printf("created notes/%s.md\n", lab->number);
    print_paragraph(stdout, "next: ",
                    "Write your name in it, and replace each ? with your prediction; "
                    "labs/%s/README.md helps. Then record a run with `tools/lab note %s`.",
                    lab->name, lab->number);
    free(folder);
    note_free(&template);
}

static void print_predictions(const struct record_rows *rows) {
    static const enum column shown[] = {COLUMN_VARIANT, COLUMN_METRIC,   COLUMN_PREDICTED,
                                        COLUMN_MODEL,   COLUMN_MEASURED, COLUMN_SOURCE,
                                        COLUMN_ERROR};
    struct table table = {.align = "llrrrlr", .header_rows = 1};
    for (size_t j = 0; j < COUNT_OF(shown); j++)
        table_cell(&table, "%s", column_names[shown[j]]);
    for (size_t i = 0; i < rows->count; i++) {
        char *const *const cells = rows->items[i].cells;
        for (size_t j = 0; cells[COLUMN_PREDICTED] && j < COUNT_OF(shown); j++)
            table_cell(&table, "%.*s", shown[j] == COLUMN_PREDICTED ? 12 : 20,
                       cells[shown[j]] ? cells[shown[j]] : "");
    }
    table_print(&table, stdout);
    printf("\n");
    for (size_t i = 0; i < rows->count; i++) {
        char *const *const cells = rows->items[i].cells;
        if (cells[COLUMN_REVISED])
            print_status("revised", cells[COLUMN_VARIANT],
                         format_string("%s: %s is recorded as a revision, made after the first run",
                                       cells[COLUMN_METRIC], cells[COLUMN_REVISED]));
    }
}

// The run is saved by now, so a sweep that fails or is stopped loses only the plot. The record is
// saved again in either case: in those 30 s an editor may have saved the note as it was before.
static void add_plot(const struct lab_folder *lab, struct record *record) {
    char *const path = note_path(lab, ".svg");
    fflush(stdout);
    const bool plotted = plot_lab(lab, path);
    if (plotted) {
        free(record->plot);
        record->plot = format_string("![Sweep of lab %s](%s.svg)", lab->number, lab->number);
    }
    notebook_save(lab, record);
    if (plotted)
        printf("plotted in notes/%s.svg\n", lab->number);
    else
        complain("the run is recorded, but the sweep failed; mend the error above for a plot");
    free(path);
}

static void record_run(const struct lab_folder *lab, bool plot) {
    struct note note = notebook_open(lab);
    char *const files = digest_files(lab, TASK_EXERCISE);
    struct trial trial = trial_run(lab, (struct trial_request){.student = note.student});
    record_trial(&note, lab, &trial, files);
    notebook_save(lab, &note.record);

    print_predictions(&note.record.rows);
    trial_print(&trial);
    if (note.record.fields[FIELD_MISMATCH])
        print_status("model", "beaten", copy_string(note.record.fields[FIELD_MISMATCH]));
    printf("\nrecorded in notes/%s.md%s\n", lab->number,
           trial.run.report.disturbances ? "; the run was disturbed, so times may read slow" : "");
    if (plot && trial.outcome != OUTCOME_WRONG)
        add_plot(lab, &note.record);
    print_next_step(lab);
    trial_free(&trial);
    free(files);
    note_free(&note);
}

enum status run_note(char *const *arguments) {
    struct flags flags = {arguments};
    const char *typed;
    bool no_plot = false;
    if (!read_arguments(flags, help, &typed, (struct toggle[]){{"--no-plot", &no_plot}, {0}}))
        return STATUS_OK;
    if (!typed)
        fail(STATUS_USAGE, "a note for which lab? The labs are %s", course_numbers());
    const struct lab_folder lab = named_lab(typed);
    char *const path = note_path(&lab, ".md");
    if (file_exists(path))
        record_run(&lab, !no_plot);
    else
        create(&lab, path);
    free(path);
    return STATUS_OK;
}
