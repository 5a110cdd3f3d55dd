// The class's ranking in a lab that asks for one. Such a lab has a file expected/NN/ranking, which
// holds the metric to rank its exercise by, such as gflops.
#ifndef RANKING_H
#define RANKING_H

#include "instructor/grade/reruns.h"

// METRIC_COUNT for a lab that is not ranked.
enum metric ranked_by(const struct lab_folder *lab);
// Ranks the lab's exercises that are right. Only one that is better by more than both intervals is
// ahead, so two that the measurement cannot tell apart share a rank.
void rank_exercises(struct reruns *reruns, const struct lab_folder *lab, enum metric metric);
// The lab's outcomes, best first if it is ranked.
void print_reruns(const struct reruns *reruns, const struct lab_folder *lab);

#endif
