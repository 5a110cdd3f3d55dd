// What the report, the marking page and a student's feedback share. Each is one file that fetches
// nothing: the style sheets and the script in this folder are copied into it.
#ifndef PAGE_H
#define PAGE_H

#include "instructor/grade/class.h"
#include "instructor/grade/guide.h"
#include "instructor/pages/html.h"

// The title is `kind` and then `name`. Only a page `with_script` may run one.
void page_begin(struct text *page, const char *kind, const char *name, bool with_script);
// A file of this folder, as it is.
void page_include(struct text *page, const char *name);
// Writes what the page has so far, so that a large one is never whole in memory.
void page_flush(struct text *page, FILE *file);
void page_end(struct text *page, FILE *file);
bool is_our_page(const char *start);

// Whether a page on the whole class must leave the plots out, and a message if so.
bool has_no_room(const struct class *class);
void explain_no_room(const struct class *class);

// The points for each item, and the markers' comments. A student may read these.
void html_marks(struct text *page, const struct graded_lab *lab, const struct entry *entry);
// For markers only.
void html_flags(struct text *page, const struct entry *entry);
void html_version(struct text *page, const struct guide *guide, const struct entry *entry);
// The note beside its record, and then the student's code.
void html_work(struct text *page, const struct entry *entry, bool without_pictures);

// The parts of that.
void html_prose(struct text *page, const struct note *note, struct gallery *gallery);
void html_record(struct text *page, const struct note *note, struct gallery *gallery);
// Adds nothing when the file was not handed in.
void html_code(struct text *page, const struct entry *entry, enum task task);

#endif
