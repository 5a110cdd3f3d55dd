// tools/lab list: how far a student has come in each lab.
#include "cli/commands/commands.h"
#include "cli/note/progress.h"
#include "common/files.h"
#include "common/table.h"

// What 80 columns leave for it.
enum { TITLE_WIDTH = 40 };

// The lesson's first heading without its "Lab NN:".
static void add_title(struct table *table, const struct lab_folder *lab) {
    char *const lesson = read_text(lab_path(lab, "README.md"), NULL);
    if (lesson)
        lesson[strcspn(lesson, "\n")] = '\0';
    const char *const rest = lesson ? after(lesson, ":") : NULL;
    table_cell(table, "%.*s", TITLE_WIDTH, rest ? rest : lab->name + 3);
}

static const char *challenge_state(const struct lab_folder *lab) {
    if (!course_has_challenge(lab))
        return "";
    const struct note note = note_of_student(lab);
    return !record_task_done(&note.record, TASK_CHALLENGE)       ? "open"
           : task_has_changed(&note.record, lab, TASK_CHALLENGE) ? "check again"
           : is_answered(&note.challenge)                        ? "done"
                                                                 : "explain it";
}

enum status run_list(char *const *arguments) {
    static const char *const states[] = {
        [STEP_START] = "not started",       [STEP_MEND] = "mend the note",
        [STEP_PREDICT] = "predict",         [STEP_RECORD] = "record a run",
        [STEP_SIGN] = "sign the note",      [STEP_ANSWER] = "answer the questions",
        [STEP_EXPLAIN] = "explain a claim", [STEP_EXERCISE] = "do the exercise",
        [STEP_RECHECK] = "check again",     [STEP_DONE] = "done"};
    const struct syntax syntax = {.command = "tools/lab list",
                                  .about =
                                      "Lists the labs, and how far your note for each has come. A "
                                      "challenge is a second, harder exercise, and is optional."};
    parse_arguments(arguments, &syntax);
    const struct labs labs = all_labs();
    struct table table = {
        .align = "llll", .header_rows = 1, .cells = split_words("lab topic progress challenge")};
    size_t done = 0;
    for (size_t i = 0; i < labs.count; i++) {
        const enum step step = progress_read(&labs.items[i]).step;
        table_cell(&table, "%s", labs.items[i].number);
        add_title(&table, &labs.items[i]);
        table_cell(&table, "%s", states[step]);
        table_cell(&table, "%s", challenge_state(&labs.items[i]));
        done += step == STEP_DONE;
    }
    table_print(&table, stdout);
    printf("\n%zu of %zu done\n", done, labs.count);
    print_next_step(NULL);
    return STATUS_OK;
}
