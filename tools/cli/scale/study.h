// A scaling study: each variant at each rank count, at the best value of the lab's parameter.
#ifndef SCALE_STUDY_H
#define SCALE_STUDY_H

#include "cli/course.h"
#include "cli/scale/job.h"

// A figure that was not measured is NAN.
struct scale_row {
    const char *variant;
    size_t ranks;
    struct job_figures best; // The quickest launch, with the counts from either source.
    double slowest;          // The seconds of the slowest.
    size_t launches;
    double speedup, efficiency;
    const char *failure; // Why the row has no figures; NULL if it has.
};

enum study_counting { STUDY_COUNT_AS_NEEDED, STUDY_SIMULATE, STUDY_NO_COUNTS };

struct study {
    // What was asked for.
    struct lab_folder lab;
    struct launcher launcher;
    struct {
        size_t *items; // Ascending.
        size_t count, capacity;
    } ranks;
    struct strings variants;  // When empty, all but the student's.
    struct strings arguments; // For the lab: the size, and where the points come from.
    bool size_given;
    size_t parameter; // 0 for the best.
    enum study_counting counting;
    size_t deadline; // Seconds for each launch; 0 to take them from the size.

    // What the lab says of itself.
    struct run_report described;
    size_t n, dimensions;

    // What was found.
    bool swept;         // The parameter is the best of a sweep.
    enum source source; // Of the counts; SOURCE_COUNT when there are none.
    size_t counted_n;   // The size at which they were taken.
    struct scale_row *items;
    size_t count, capacity;
};

// Builds the lab, and reads its description. Ends the program when it has no ranks.
void study_open(struct study *study);
bool study_takes_parameter(const struct study *study, const char *variant);

// Says on stderr what failed. Returns whether nothing did.
bool study_run(struct study *study);

#endif
