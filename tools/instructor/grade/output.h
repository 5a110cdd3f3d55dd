// Writes the files that grade and rerun make: whole or not at all, and never over someone else's.
#ifndef OUTPUT_H
#define OUTPUT_H

#include "base/files.h"

// Whether `path` is free, empty, a device, or a file whose start `is_ours`. False with a message.
bool may_replace(const char *path, bool (*is_ours)(const char *start));
// replacement_finish, with a message when it fails.
bool finish_file(struct replacement *replacement, const char *path);

#endif
