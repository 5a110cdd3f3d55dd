// Turns a student's text into HTML in which it is still only text. No markup and no link of theirs
// gets through.
#ifndef HTML_H
#define HTML_H

#include "instructor/handin/student_files.h"

void html_add(struct text *page, const char *markup);
// Text between two pieces of our own markup.
void html_wrap(struct text *page, const char *before, const char *text, const char *after_it);

// Where a note's pictures come from.
struct gallery {
    const struct student_file *note;
    const struct student_files *files;
    size_t shown;  // So far.
    bool left_out; // The page is too large to have pictures.
};

// Headings, paragraphs, lists, tables, code, emphasis and, unless `gallery` is NULL, pictures.
void html_markdown(struct text *page, const struct lines *lines, struct gallery *gallery);
// The same for a text that has not been cut into lines.
void html_markdown_text(struct text *page, const char *markdown, struct gallery *gallery);

#endif
