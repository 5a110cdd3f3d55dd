// Looks into a student's zip with the real `unzip`. Nothing is unpacked to the disk, so a link or a
// path such as ../../x in the archive can do no harm.
#ifndef ZIP_H
#define ZIP_H

#include "base/base.h"

// Each returns why it failed and what to do about it, or NULL.
const char *zip_list(const char *zip, struct strings *members);
// A member that is cut off at 1 MiB counts as damaged.
const char *zip_read(const char *zip, const char *member, struct text *bytes);

#endif
