// Weighs a record's "done" against the code that was handed in.
#include "instructor/grade/code.h"

#include "base/files.h"
#include "cli/note/digest.h"
#include "cli/note/letters.h"
#include "instructor/grade/copies.h"
#include "instructor/grade/guide.h"

struct task_review review_begin(enum task task, struct graded_lab *lab,
                                const struct handins *students, const struct reruns *reruns) {
    char *const path =
        format_string("%s/labs/%s/%s.c", course_root(), lab->folder.name, task_name(task));
    char *const starter = read_text(path, NULL);
    free(path);
    return (struct task_review){task,
                                lab,
                                students,
                                reruns,
                                starter,
                                starter ? digest_files(&lab->folder, task) : NULL,
                                has_versions(&lab->folder),
                                NEW(char *, students->count),
                                NEW(char *, students->count),
                                NEW(uint64_t, students->count)};
}

// Past any white space and comments.
static const char *next_code_letter(const char *at) {
    while (*(at += strspn(at, " \t\n")) == '/' && (at[1] == '/' || at[1] == '*')) {
        const char *const end = strstr(at + 2, at[1] == '/' ? "\n" : "*/");
        at = end ? end + 1 + (at[1] == '*') : at + strlen(at);
    }
    return at;
}

static bool same_code(const char *a, const char *b) {
    if (same(a, b))
        return true;
    while (*(a = next_code_letter(a)) == *(b = next_code_letter(b)) && *a) {
        a++;
        b++;
    }
    return *a == *b;
}

// Flags a "done" that was for the starter, or for other code than was handed in.
static void check_done(struct task_review *review, size_t student, const struct record *record) {
    struct entry *const entry = &review->lab->entries[student];
    const char *const source = review->sources[student];
    const char *const digests = record_files(record, review->task);
    char *const name = format_string("%s.c", task_name(review->task));
    const bool starter = source ? same_code(source, review->starter)
                                : digests && digest_matches(digests, name, review->starter);
    if (starter)
        raise_flag(entry, FLAG_STARTER,
                   format_string("the record says done, but %s is the starter", name));
    else if (source && digests && !digest_matches(digests, name, source))
        raise_flag(entry, FLAG_OTHER_CODE,
                   format_string("%s is not the one that the record calls done", name));
    if (record_task_questioned(record, review->task))
        raise_flag(entry, FLAG_QUESTIONED,
                   format_string(
                       "%s cost less than a core could do, and passed on the student's explanation",
                       name));
    free(name);
}

static void describe_rerun(struct entry *entry, const struct rerun *rerun, enum task task) {
    char *const before = entry->rerun;
    entry->rerun = format_string("%s%s%s %s%s%s", before ? before : "", before ? "; " : "",
                                 task_name(task), rerun_outcome_name(rerun->outcome),
                                 *rerun->standing ? ", " : "", rerun->standing);
    free(before);
}

// Code can be right and fast on the student's machine, and slow or unbuildable on this one. So only
// a wrong result overrules a record's "done".
static double weigh(struct entry *entry, const struct rerun *rerun, enum task task, bool claimed) {
    if (rerun && rerun->outcome == RERUN_DONE)
        return 1;
    if (!claimed)
        return 0;
    if (!rerun || rerun->outcome == RERUN_RIGHT)
        return entry->flags[FLAG_EDITED] ? NAN : 1;
    raise_flag(entry, FLAG_RERUN,
               format_string("the record says done, but here %s.c is %s: %.300s", task_name(task),
                             rerun_outcome_name(rerun->outcome), rerun->detail));
    return rerun->outcome == RERUN_WRONG ? 0 : NAN;
}

static void note_changes(struct task_review *review, size_t student, const char *recorded) {
    review->changes[student] = digest_changes(recorded, review->digests, review->task);
    if (!review->changes[student])
        return;
    // The words are a file's name and its digest in turn.
    struct strings words = split_words(recorded);
    uint64_t hash = HASH_START;
    for (size_t i = 0; i + 1 < words.count; i += 2)
        if (strstr(review->changes[student], words.items[i]))
            hash = hash_string(hash, words.items[i + 1]);
    review->changed_to[student] = hash;
    strings_free(&words);
}

static const struct rerun *find_rerun(const struct task_review *review, const struct entry *entry) {
    struct sources sources =
        handed_sources(&entry->student->files, &review->lab->folder, review->task);
    const char *const id = review->versions && entry->signature ? entry->signature : "";
    const uint64_t digest = rerun_digest(review->digests, id, &sources);
    sources_free(&sources);
    return rerun_of(review->reruns, digest);
}

double review_student(struct task_review *review, size_t student, const struct record *record) {
    struct entry *const entry = &review->lab->entries[student];
    const enum task task = review->task;
    if (!review->starter)
        return record && record_task_done(record, task);
    entry->code[task] = handed_code(&entry->student->files, task, review->lab->number);
    char **const source = &review->sources[student];
    *source = entry->code[task] ? handed_text(entry->code[task]) : NULL;
    const bool claimed = record && record_task_done(record, task);
    if (claimed)
        check_done(review, student, record);
    if (record && record_files(record, task))
        note_changes(review, student, record_files(record, task));
    if (entry->code[task] && !*source) {
        raise_flag(
            entry, FLAG_UNREADABLE,
            format_string("%s.c: %s", task_name(task), handed_text_fault(entry->code[task])));
        return claimed ? NAN : 0;
    }
    const bool untouched = entry->untouched[task] = *source && same_code(*source, review->starter);
    const struct rerun *const rerun =
        *source && review->reruns->count > 0 ? find_rerun(review, entry) : NULL;
    if (untouched) {
        free(*source);
        *source = NULL;
    }
    if (rerun && (claimed || !untouched))
        describe_rerun(entry, rerun, task);
    return weigh(entry, claimed || !untouched ? rerun : NULL, task, claimed);
}

// When the instructor has mended a lab, much of the class has recorded with the earlier file. It is
// still said, once, as students could also have passed one change round.
static void flag_changes(const struct task_review *review) {
    const size_t students = review->students->count;
    struct lookup alike = {0};
    for (size_t i = 0; i < students; i++)
        lookup_add(&alike, review->changed_to[i], i);
    for (size_t i = 0; i < students; i++) {
        const char *const changes = review->changes[i];
        if (!changes)
            continue;
        const struct holders *const holders = lookup_holders(&alike, review->changed_to[i]);
        if (holders->count < 5 || 5 * (size_t)holders->count < students)
            raise_flag(&review->lab->entries[i], FLAG_LAB_CHANGED,
                       format_string("the %s was judged with another %s than this course's",
                                     task_name(review->task), changes));
        else if (holders->first[0] == i)
            complain("%u students recorded lab %s with the same %s, which differs from this "
                     "course's; so "
                     "many are taken to have another release, and are not flagged",
                     (unsigned)holders->count, review->lab->folder.number, changes);
    }
    lookup_free(&alike);
}

void review_finish(struct task_review *review) {
    bool any = false;
    for (size_t i = 0; i < review->students->count; i++)
        any |= review->sources[i] != NULL;
    if (any)
        flag_copied_code(review->lab, review->task, review->sources, review->students->count);
    flag_changes(review);
    for (size_t i = 0; i < review->students->count; i++) {
        free(review->sources[i]);
        free(review->changes[i]);
    }
    free(review->sources);
    free(review->changes);
    free(review->changed_to);
    free(review->starter);
    free(review->digests);
}
