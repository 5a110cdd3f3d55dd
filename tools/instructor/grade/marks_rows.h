// Tells whose each row of a file of marks is: by its key, or else by the name or login in it.
#ifndef MARKS_ROWS_H
#define MARKS_ROWS_H

#include "instructor/grade/marks_file.h"

// Adds the students who have a mark here and are nowhere else, as one who handed in on paper.
// Call it before the class is assessed.
void add_marked_students(struct marks_file *file, struct class *class);
// Fills `rows`. Two rows for one student and lab end the program.
void match_rows(struct marks_file *file, const struct class *class);
// Whether a row belongs to a student who is not in the class.
bool has_other_students(const struct marks_file *file, const struct class *class);

#endif
