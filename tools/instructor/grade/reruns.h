// rerun.csv, in the class's folder: what `tools/lab rerun` found for each file of code, and what
// `tools/lab grade` reads. A result is filed under a digest of the code and of the lab, and not
// under a student, so it stops counting as soon as either changes.
#ifndef RERUNS_H
#define RERUNS_H

#include "common/results.h"
#include "instructor/handin/handins.h"

// The first three gave the right result.
enum rerun_outcome {
    RERUN_DONE,
    RERUN_RIGHT, // Its goal cannot be measured on this machine.
    RERUN_SLOW,
    RERUN_WRONG,
    RERUN_UNCLEAR, // The machine was too noisy, or the cost too low to believe.
    RERUN_UNBUILT,
    RERUN_STOPPED, // It met a limit of the sandbox, or broke the check itself.
    RERUN_OUTCOMES
};

struct rerun {
    uint64_t digest;
    enum rerun_outcome outcome;
    const char *student, *lab, *task, *metric, *detail;
    struct interval figure; // What `yours` measured; NAN where nothing was.
    size_t rank;            // From 1; 0 in a lab that is not ranked.
};

struct reruns {
    struct rerun *items;
    size_t count, capacity;
    struct lookup digests;
};

const char *rerun_outcome_name(enum rerun_outcome outcome);
// Such as "done, 1.25 cycles, rank 3".
const char *describe_rerun(const struct rerun *rerun);
// `lab_digests` is from file_checksums(). `id` is the student's in a lab with versions, and else
// empty.
uint64_t rerun_digest(const char *lab_digests, const char *id, const struct sources *sources);

// None when there is no file, or when the folder is one student's and so could hold a forged one.
struct reruns reruns_read(const struct handins *students);
void reruns_add(struct reruns *reruns, struct rerun rerun);
// NULL when there is none.
const struct rerun *rerun_of(const struct reruns *reruns, uint64_t digest);
void reruns_write(const struct reruns *reruns, FILE *file);

// A lab asks for a ranking with a file expected/NN/ranking, which holds the metric to rank its
// exercise by, such as gflops. This is METRIC_COUNT for a lab that is not ranked.
enum metric ranked_by(const struct lab_folder *lab);
// Ranks the lab's exercises that are right. Only one that is better by more than both intervals is
// ahead, so two that the measurement cannot tell apart share a rank.
void rank_exercises(struct reruns *reruns, const struct lab_folder *lab, enum metric metric);

#endif
