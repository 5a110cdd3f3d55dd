// What can be told of a student's exercise.c or challenge.c without running it: from the file, from
// what the note's record says of it, and from the results that `tools/lab rerun` has left.
#ifndef CODE_H
#define CODE_H

#include "instructor/grade/class.h"
#include "instructor/grade/reruns.h"

// One task of one lab, while its notes are being read.
struct task_review {
    enum task task;
    struct graded_lab *lab;
    const struct handins *students;
    const struct reruns *reruns;
    char *starter, *digests; // This course's; NULL when the lab has no such task.
    bool versions;           // The lab has one for each student.
    char **sources;          // For each student.
    char **changes;          // For each student, the lab's files that were not as ours; or NULL.
    uint64_t *changed_to;    // A hash of what they were instead.
};

struct task_review review_begin(enum task task, struct graded_lab *lab,
                                const struct handins *students, const struct reruns *reruns);
// The share of the task's points that the student has earned: 1, 0, or NAN for a marker to decide.
// `record` is NULL when they have none for this lab.
double review_student(struct task_review *review, size_t student, const struct record *record);
// Raises the flags that compare students, and frees the review.
void review_finish(struct task_review *review);

#endif
