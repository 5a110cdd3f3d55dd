// Takes each student's code through the sandbox, and keeps the results.
#include "instructor/grade/rerunning.h"

#include "cli/judge/trial.h"
#include "cli/note/digest.h"
#include "cli/note/letters.h"
#include "instructor/grade/guide.h"
#include "instructor/grade/output.h"
#include "instructor/grade/ranking.h"
#include "instructor/grade/rubric.h"

// What run_inside prints, and run_one reads.
enum { LINE_OUTCOME, LINE_METRIC, LINE_VALUE, LINE_LOW, LINE_HIGH, LINE_DETAIL, LINES };

enum status run_inside(const char *typed_lab, const char *typed_task, const char *id) {
    const struct lab_folder lab = named_lab(typed_lab);
    const enum task task = same(typed_task, "challenge") ? TASK_CHALLENGE : TASK_EXERCISE;
    struct trial trial = trial_run(
        &lab, (struct trial_request){.task = task, .goal_only = true, .student = *id ? id : NULL});
    puts(rerun_outcome_name(trial.outcome == OUTCOME_DONE
                                ? (trial.measurable ? RERUN_DONE : RERUN_RIGHT)
                            : trial.outcome == OUTCOME_SLOW  ? RERUN_SLOW
                            : trial.outcome == OUTCOME_WRONG ? RERUN_WRONG
                                                             : RERUN_UNCLEAR));
    const enum metric metrics[] = {ranked_by(&lab), METRIC_CYCLES, METRIC_NS};
    const struct result *yours = NULL;
    for (size_t i = 0; i < COUNT_OF(metrics) && !yours && trial.outcome != OUTCOME_WRONG; i++)
        yours = results_find(&trial.run.report.results, "yours", metrics[i]);
    if (yours)
        printf("%s\n%.9g\n%.9g\n%.9g\n", metric_name(yours->metric), yours->figure.value,
               yours->figure.low, yours->figure.high);
    else
        printf("\n\n\n\n");
    printf("%s\n", trial.detail);
    trial_free(&trial);
    return STATUS_OK;
}

// The compiler's first error, or else the last thing that was said. The caller frees it.
static char *complaint_in(const char *messages) {
    struct strings lines = split_lines(messages);
    size_t at = 0;
    while (at + 1 < lines.count && !strstr(lines.items[at], "error") &&
           !starts_with(lines.items[at + 1], "make"))
        at++;
    char *const line =
        format_string("%.300s", lines.count > 0 ? lines.items[at] : "it said nothing");
    strings_free(&lines);
    return line;
}

// Fills the outcome, metric, figure and detail.
static struct rerun run_one(const struct sandbox *sandbox, struct job job) {
    const struct sandbox_run run = sandbox_run(sandbox, job);
    struct strings lines = split_lines(run.out);
    struct rerun rerun = {.outcome = run.end == SANDBOX_UNBUILT ? RERUN_UNBUILT : RERUN_STOPPED,
                          .figure = {NAN, NAN, NAN}};
    const bool told = run.end == SANDBOX_FINISHED && lines.count >= LINES &&
                      rerun_outcome_named(lines.items[LINE_OUTCOME]) < RERUN_OUTCOMES;
    if (told) {
        rerun.outcome = rerun_outcome_named(lines.items[LINE_OUTCOME]);
        rerun.figure =
            (struct interval){points_in(lines.items[LINE_VALUE]), points_in(lines.items[LINE_LOW]),
                              points_in(lines.items[LINE_HIGH])};
    }
    char *const detail =
        told                           ? format_string("%.600s", lines.items[LINE_DETAIL])
        : run.end == SANDBOX_TIMED_OUT ? format_string("it took over %zu s", sandbox->seconds)
        : run.end == SANDBOX_FULL      ? copy_string("it filled the sandbox's scratch space")
                                       : complaint_in(run.err);
    rerun.metric = printable(told ? lines.items[LINE_METRIC] : "");
    rerun.detail = printable(detail);
    free(detail);
    strings_free(&lines);
    free(run.out);
    free(run.err);
    return rerun;
}

// The new results, and the earlier ones that they have not replaced, so that stopping loses none.
static void save(const struct rerunning *work, const struct labs *finished) {
    struct reruns all = {0};
    for (size_t i = 0; i < work->before.count; i++) {
        const struct rerun *const earlier = &work->before.items[i];
        bool replaced = rerun_of(&work->results, earlier->digest) != NULL;
        for (size_t j = 0; j < finished->count; j++)
            replaced |= same(earlier->lab, finished->items[j].number);
        if (!replaced)
            APPEND(struct rerun, &all, *earlier);
    }
    for (size_t i = 0; i < work->results.count; i++)
        APPEND(struct rerun, &all, work->results.items[i]);
    struct replacement out = replacement_begin(work->path);
    if (out.file)
        reruns_write(&all, out.file);
    free(all.items);
    if (!finish_file(&out, work->path))
        exit(STATUS_FAILED);
}

// If the course's own starter cannot be checked here, no student is to blame.
static void try_starter(const struct sandbox *sandbox, const struct lab_folder *lab,
                        enum task task) {
    const struct rerun starter = run_one(sandbox, (struct job){lab, task, "", NULL});
    if (starter.outcome == RERUN_UNBUILT || starter.outcome == RERUN_STOPPED)
        fail(STATUS_FAILED,
             "this course's own labs/%s/%s.c cannot be checked in the sandbox (%s); try `tools/lab "
             "check %s`, or a larger --memory",
             lab->name, task_name(task), starter.detail, lab->number);
    free(starter.metric);
    free(starter.detail);
}

// A file that was run before, or that another student has too, keeps that result if it was clear.
static const struct rerun *known_result(const struct rerunning *work, uint64_t digest) {
    const struct rerun *const fresh = rerun_of(&work->results, digest);
    const struct rerun *const old = work->again ? NULL : rerun_of(&work->before, digest);
    return fresh                                                                   ? fresh
           : old && old->outcome != RERUN_UNCLEAR && old->outcome != RERUN_STOPPED ? old
                                                                                   : NULL;
}

// What follows Student: in their note, for the caller to free.
static char *signature_of(const struct student *student, int lab) {
    size_t rivals;
    const struct handed *const file = handed_for(&student->files, FILE_NOTE, lab, &rivals);
    struct note note = file ? handed_note(file, &(struct note){0}) : (struct note){0};
    char *const signature = as_utf8(format_string("%.200s", note.student ? note.student : ""));
    note_free(&note);
    return signature;
}

static void rerun_task(struct rerunning *work, const struct labs *finished,
                       const struct lab_folder *lab, enum task task) {
    char *const digests = digest_files(lab, task);
    const int number = (int)strtol(lab->number, NULL, 10);
    const bool versions = has_versions(lab);
    bool tried = false;
    for (size_t i = 0; i < work->students->count; i++) {
        const struct student *const student = &work->students->items[i];
        struct sources sources = handed_sources(&student->files, lab, task);
        const struct handed *const code = handed_code(&student->files, task, number);
        if (code && sources.names.count == 0)
            complain("lab %s: %s's %s is not run: %s", lab->number, student->label, task_name(task),
                     handed_text_fault(code));
        if (sources.names.count == 0)
            continue;
        char *const id = versions ? signature_of(student, number) : copy_string("");
        const uint64_t digest = rerun_digest(digests, id, &sources);
        const struct rerun *const known = known_result(work, digest);
        if (!known && !tried)
            try_starter(&work->sandbox, lab, task);
        tried |= !known;
        struct rerun rerun = known ? (struct rerun){.outcome = known->outcome,
                                                    .metric = copy_string(known->metric),
                                                    .detail = copy_string(known->detail),
                                                    .figure = known->figure}
                                   : run_one(&work->sandbox, (struct job){lab, task, id, &sources});
        rerun.digest = digest;
        rerun.student = copy_string(student->label);
        rerun.lab = copy_string(lab->number);
        rerun.task = copy_string(task_name(task));
        reruns_add(&work->results, rerun);
        if (!known) {
            complain("lab %s, %zu of %zu: %s's %s is %s", lab->number, i + 1, work->students->count,
                     student->label, task_name(task), rerun_outcome_name(rerun.outcome));
            save(work, finished);
        }
        sources_free(&sources);
        free(id);
    }
    free(digests);
}

void rerun_labs(struct rerunning *work, const struct labs *labs) {
    for (size_t i = 0; i < labs->count; i++) {
        const struct lab_folder *const lab = &labs->items[i];
        const enum metric metric = ranked_by(lab);
        rerun_task(work, &(struct labs){labs->items, i, 0}, lab, TASK_EXERCISE);
        if (course_has_challenge(lab))
            rerun_task(work, &(struct labs){labs->items, i, 0}, lab, TASK_CHALLENGE);
        if (metric < METRIC_COUNT)
            rank_exercises(&work->results, lab, metric);
    }
    if (work->results.count == 0)
        fail(STATUS_FAILED,
             "found no exercise.c or challenge.c for these labs; ask students to hand "
             "them in with their notes");
    save(work, labs);
}
