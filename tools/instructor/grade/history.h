// Keeps the instructor's marks.csv from being lost: to a second `grade`, to a spreadsheet that
// saves while `grade` runs, or to a slip such as `--csv > marks.csv`. Each version that `grade`
// writes is also kept in a folder beside it, marks-history/.
#ifndef HISTORY_H
#define HISTORY_H

#include "common/csv.h"

// Waits for any other `grade` on the same file. If the file has been emptied, puts the last version
// back and says so. Returns a checksum of the file, for history_write.
uint64_t history_begin(const char *path);
// Replaces the file, unless someone has saved it since then, which ends the program. False, with a
// message, when it cannot be written.
bool history_write(const char *path, uint64_t checksum, const struct sheet *sheet);

#endif
