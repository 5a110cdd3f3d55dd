// A lab's marking guide, expected/NN/answers.md. It has a section for each question, under the
// template's own heading. A lab with a version for each student has a table under `## Versions`,
// with a row for each version, in order.
#ifndef MARKING_GUIDE_H
#define MARKING_GUIDE_H

#include "cli/course.h"
#include "cli/note/markdown.h"

// No lines when the lab has no guide.
struct lines guide_read(const struct lab_folder *lab);

// The lines under `## heading`, which point into `all`. For NULL, those above the first such
// heading.
struct lines section_of(const struct lines *all, const char *heading);
// The row for the student with this ID, as Markdown; NULL without a table.
// With no ID it is the first row.
const char *guide_version(const struct lines *guide, const char *id);

bool has_versions(const struct lab_folder *lab);

#endif
