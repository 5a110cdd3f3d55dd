// The start that `grade` and `rerun` share: the students, the roster, and the labs to look at.
#ifndef GRADE_GATHER_H
#define GRADE_GATHER_H

#include "instructor/grade/class.h"

// Fills the class's roster and students. Without `roster`, it is the folder's roster.csv, if any.
struct class gather_students(const char *folder, const char *roster, bool single);
// Those of `list`, such as "02,03"; or without one, those for which anyone handed in a note. Ends
// the program when that leaves none. The caller frees the items.
struct labs gather_labs(const struct handins *students, const char *list, const char *folder);
// Names each file that was handed in for those labs and counts for nothing. A picture counts once
// its note has been assessed.
void name_unused(const struct handins *students, const struct labs *labs, bool only_code);

#endif
