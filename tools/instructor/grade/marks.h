// Merges what the markers typed into the class.
//
// Each mark stays in the file where it was typed, and is never copied to another, so a marker can
// change their own at any time. Where two files have different marks for one item, both are named
// and the item waits. Only the first file is ever written: it shows the totals of all.
#ifndef MARKS_H
#define MARKS_H

#include "instructor/grade/marks_file.h"

struct marks {
    struct marks_file *items;
    size_t count, capacity;
};

// Gives the entries their marks and comments. False, with messages, when some cannot be used.
bool marks_apply(struct marks *marks, struct class *class);
// Ends the program when the rubric or the time zone would change a total that was already given
// under another.
void refuse_changed_rubric(const struct marks_file *file, const struct class *class);

#endif
