// A page for each student: their notes and code, their marks and the markers' comments. It has no
// flag, as a flag can name a classmate or sound like a charge.
#ifndef FEEDBACK_H
#define FEEDBACK_H

#include "instructor/grade/class.h"

// Makes the folder if need be. False with a message.
bool write_feedback(const struct class *class, const char *folder);

#endif
