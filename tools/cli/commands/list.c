// tools/lab list: how far a student has come in each lab.
#include "base/files.h"
#include "base/table.h"
#include "cli/arguments.h"
#include "cli/commands/commands.h"
#include "cli/note/progress.h"

static const char help[] = "usage: tools/lab list\n"
                           "\n"
                           "Lists the labs, and how far your note for each has come.\n"
                           "A challenge is a second, harder exercise, and is optional.\n"
                           "\n"
                           "example: tools/lab list\n";

// What 80 columns leave for it.
enum { TITLE_WIDTH = 40 };

// The lesson's first heading without its "Lab NN:".
static void add_title(struct table *table, const struct lab_folder *lab) {
    char *const path = lab_path(lab, "README.md"), *const lesson = read_text(path, NULL);
    if (lesson)
        lesson[strcspn(lesson, "\n")] = '\0';
    const char *const rest = lesson ? after(lesson, ":") : NULL;
    table_cell(table, "%.*s", TITLE_WIDTH, rest ? rest : lab->name + 3);
    free(lesson);
    free(path);
}

static const char *challenge_state(const struct lab_folder *lab) {
    if (!course_has_challenge(lab))
        return "";
    struct note note = note_of_student(lab);
    const char *const state = !record_task_done(&note.record, TASK_CHALLENGE)       ? "open"
                              : task_has_changed(&note.record, lab, TASK_CHALLENGE) ? "check again"
                              : is_answered(&note.challenge)                        ? "done"
                                                                                    : "explain it";
    note_free(&note);
    return state;
}

enum status run_list(char *const *arguments) {
    struct flags flags = {arguments};
    static const char *const states[] = {
        [STEP_START] = "not started",       [STEP_MEND] = "mend the note",
        [STEP_PREDICT] = "predict",         [STEP_RECORD] = "record a run",
        [STEP_SIGN] = "sign the note",      [STEP_ANSWER] = "answer the questions",
        [STEP_EXPLAIN] = "explain a claim", [STEP_EXERCISE] = "do the exercise",
        [STEP_RECHECK] = "check again",     [STEP_DONE] = "done"};
    if (!read_arguments(flags, help, NULL, NULL))
        return STATUS_OK;
    const struct labs labs = all_labs();
    struct table table = {
        .align = "llll", .header_rows = 1, .cells = split_words("lab topic progress challenge")};
    size_t done = 0;
    for (size_t i = 0; i < labs.count; i++) {
        struct progress progress = progress_read(&labs.items[i]);
        table_cell(&table, "%s", labs.items[i].number);
        add_title(&table, &labs.items[i]);
        table_cell(&table, "%s", states[progress.step]);
        table_cell(&table, "%s", challenge_state(&labs.items[i]));
        done += progress.step == STEP_DONE;
        progress_free(&progress);
    }
    table_print(&table, stdout);
    printf("\n%zu of %zu done\n", done, labs.count);
    print_next_step(NULL);
    free(labs.items);
    return STATUS_OK;
}
