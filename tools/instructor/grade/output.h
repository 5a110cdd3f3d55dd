// What grade and rerun write. A file is written whole or not at all, and never over someone else's.
#ifndef OUTPUT_H
#define OUTPUT_H

#include "common/files.h"
#include "instructor/grade/class.h"

// Whether `path` is free, empty, a device, or a file whose start `is_ours`. False with a message.
bool may_replace(const char *path, bool (*is_ours)(const char *start));
// replacement_finish, with a message when it fails.
bool finish_file(struct replacement *replacement, const char *path);
// Makes the folder if need be, and stamps it as no student's. False with a message.
bool make_own_folder(const char *folder);
// A student's name for a table. Folders of one class start alike, so it is the end that is kept.
const char *shortened(const char *name, size_t width);

// A CSV for a gradebook to import: a row for each student and a column for each finished lab, under
// the headings that Canvas asks for. Moodle's importer lets the instructor say which is which.
void write_gradebook(const struct class *class, FILE *file);
// Whether a file that starts so is one of ours, and not one that a gradebook exported.
bool is_our_gradebook(const char *start);

// Gradescope's results.json, with a test for each lab. tools/gradescope/ has the autograder.
void write_gradescope(const struct class *class, FILE *file);
bool is_our_gradescope(const char *start);

#endif
