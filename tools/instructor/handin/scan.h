// Lists the files in one hand-in, and tells which are notes, code and pictures, and for which lab.
#ifndef HANDIN_SCAN_H
#define HANDIN_SCAN_H

#include "instructor/handin/handed.h"

// Adds the file at `path`, which the student called `name`, or all that a folder or a zip holds.
void scan_handin(struct handed_files *files, const char *path, const char *name, size_t batch,
                 struct upload upload);

#endif
