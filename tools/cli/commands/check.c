// tools/lab check: the claims, the exercise and the note, and then the one next thing to do.
#include "base/table.h"
#include "cli/arguments.h"
#include "cli/commands/commands.h"
#include "cli/note/digest.h"
#include "cli/note/notebook.h"
#include "cli/note/progress.h"
#include "cli/note/recording.h"
#include "cli/note/watch.h"

static const char help[] =
    "usage: tools/lab check [NN] [--challenge] [--watch]\n"
    "\n"
    "Runs the lab, and checks its claims, your exercise and your note. Exits with 0\n"
    "only when all are done. An exercise that passes is entered in the note's record.\n"
    "Without NN it checks every lab, and runs those that you have started.\n"
    "\n"
    "  --challenge  also asks for the lab's challenge, and your answer about it\n"
    "  --watch      checks again each time that you save, until you press Ctrl-C;\n"
    "               without NN it watches the lab in hand\n"
    "\n"
    "example: tools/lab check 03\n";

static enum step step_of(const struct lab_folder *lab) {
    struct progress progress = progress_read(lab);
    progress_free(&progress);
    return progress.step;
}

static char *advice_at(enum step step, const struct lab_folder *lab) {
    const struct progress progress = progress_at(step, lab);
    free(progress.lack);
    return progress.advice;
}

// The claims and the costs would give away what is still to be predicted.
static void print_without_figures(const struct trial *trial) {
    static const char *const words[] = {
        [OUTCOME_DONE] = "yours is right, and fast enough",
        [OUTCOME_SLOW] = "yours is right, but not fast enough",
        [OUTCOME_INCONCLUSIVE] = "yours is right, but noise hid its speed",
        [OUTCOME_QUESTIONED] = "yours is right, but faster than any core could read the input",
        [OUTCOME_WRONG] = NULL,
        [OUTCOME_NO_GOAL] = NULL};
    print_status("claims", "hidden",
                 copy_string("they and the figures show once your predictions are in"));
    const char *const said = trial->outcome == OUTCOME_DONE && !trial->measurable
                                 ? "its speed is not measurable here"
                                 : words[trial->outcome];
    print_status("exercise", outcome_name(trial->outcome),
                 copy_string(said ? said : trial->detail));
}

// What to do about a task that did not pass.
static char *advice_on(const struct trial *trial, const struct lab_folder *lab) {
    const char *const n = lab->number, *const task = task_name(trial->task);
    const char *const flag = trial->task == TASK_CHALLENGE ? " --challenge" : "";
    switch (trial->outcome) {
    case OUTCOME_INCONCLUSIVE:
        return format_string("The machine was too noisy to judge your %s. Close busy programs, and "
                             "run `tools/lab check %s%s` again.",
                             task, n, flag);
    case OUTCOME_WRONG:
        return format_string(
            "Mend `yours` in labs/%s/%s.c. `tools/lab debug %s%s` shows a crash or "
            "a stray access at its line.",
            lab->name, task, n, flag);
    case OUTCOME_QUESTIONED:
        return format_string("Make `yours` work from its input in every call. If it does, say how "
                             "it can be so fast, under a new heading `## Contradiction` in "
                             "notes/%s.md.",
                             n);
    case OUTCOME_NO_GOAL:
        return format_string("Bring the goal back with `git restore expected/%s/claims`.", n);
    case OUTCOME_SLOW:
    case OUTCOME_DONE: break;
    }
    return task_advice(lab, trial->task);
}

// The instructor sees only the note, and `next` reads only the note, so it must not be out of date.
static void enter_pass(const struct lab_folder *lab, const struct trial *trial, const char *files) {
    struct note note = notebook_open(lab);
    const char *const recorded = record_files(&note.record, trial->task);
    if (!record_task_done(&note.record, trial->task) || !recorded || !same(recorded, files)) {
        record_pass(&note, lab, trial, files);
        notebook_save(lab, &note.record);
    }
    note_free(&note);
}

// Each check_ function returns what to do next, for the caller to free; NULL when all is done.
static char *check_task(const struct lab_folder *lab, enum task task) {
    const bool hidden = task == TASK_EXERCISE && step_of(lab) <= STEP_PREDICT;
    char *const files = digest_files(lab, task);
    struct note note = note_of_student(lab);
    struct trial trial = trial_run(lab, (struct trial_request){task, hidden, note.student});
    if (hidden)
        print_without_figures(&trial);
    else
        trial_print(&trial);
    const bool passes = trial_passes(&trial, &note);
    if (passes && step_of(lab) > STEP_RECORD)
        enter_pass(lab, &trial, files);
    char *advice = NULL;
    if (trial_has_contradiction(&trial) && !is_answered(&note.contradiction))
        advice = advice_at(STEP_EXPLAIN, lab);
    else if (!passes)
        advice = advice_on(&trial, lab);
    else if (task == TASK_CHALLENGE && !is_answered(&note.challenge))
        advice = format_string("Say what you found and how you mended it, under %s heading `## "
                               "Challenge` in notes/%s.md.",
                               note.challenge.found ? "the" : "a new", lab->number);
    trial_free(&trial);
    note_free(&note);
    free(files);
    return advice;
}

// Keeps the earlier of two pieces of advice.
static char *first_of(char *first, char *second) {
    if (!first)
        return second;
    free(second);
    return first;
}

static char *check_lab(const struct lab_folder *lab, bool challenge) {
    char *advice = check_task(lab, TASK_EXERCISE);
    if (challenge && course_has_challenge(lab))
        advice = first_of(advice, check_task(lab, TASK_CHALLENGE));
    struct progress progress = progress_read(lab);
    const bool complete = progress.step >= STEP_EXERCISE;
    print_status("note", complete ? "done" : "not yet",
                 complete ? format_string("notes/%s.md is complete", lab->number)
                          : copy_string(progress.lack));
    advice = first_of(complete ? NULL : copy_string(progress.advice), advice);
    progress_free(&progress);
    return advice;
}

static char *check_all(bool challenge) {
    const struct labs labs = all_labs();
    char *advice = NULL;
    for (size_t i = 0; i < labs.count; i++) {
        const bool started = step_of(&labs.items[i]) != STEP_START;
        printf("%s%s\n", labs.items[i].name, started ? "" : ": not started");
        if (started)
            advice = first_of(advice, check_lab(&labs.items[i], challenge));
    }
    free(labs.items);
    struct lab_folder lab;
    return advice || !current_lab(&lab) ? advice : advice_at(step_of(&lab), &lab);
}

// A NULL `lab` stands for all.
static enum status check(const struct lab_folder *lab, bool challenge) {
    char *const advice = lab ? check_lab(lab, challenge) : check_all(challenge);
    printf("\n");
    if (advice) {
        print_wrapped(stdout, "next: ", advice);
        return STATUS_FAILED;
    }
    if (lab)
        printf("Lab %s is done%s.\n", lab->number, challenge ? ", with its challenge" : "");
    if (lab && !challenge && course_has_challenge(lab))
        printf("It has an optional challenge: `tools/lab check %s --challenge`.\n", lab->number);
    print_next_step(NULL);
    return STATUS_OK;
}

enum status run_check(char *const *arguments) {
    struct flags flags = {arguments};
    const char *typed;
    bool challenge = false, watching = false;
    if (!read_arguments(
            flags, help, &typed,
            (struct toggle[]){{"--challenge", &challenge}, {"--watch", &watching}, {0}}))
        return STATUS_OK;
    if (!typed && !watching)
        return check(NULL, challenge);
    const struct lab_folder lab = chosen_lab(typed);
    if (challenge)
        require_challenge(&lab);
    if (watching)
        fork_at_each_save(&lab);
    return check(&lab, challenge);
}
