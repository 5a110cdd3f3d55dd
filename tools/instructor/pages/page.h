// The report, the marking page and a student's feedback, and the parts that they share. Each page
// is one file that fetches nothing: the style sheets and the script in this folder are copied into
// it. Each reads the notes again as it goes, so that only one is in memory.
#ifndef PAGE_H
#define PAGE_H

#include "instructor/grade/class.h"
#include "instructor/grade/guide.h"
#include "instructor/pages/html.h"

// The report on a class. It has no script.
void write_class_report(const struct class *class, FILE *file);
// The page to mark in. marking.html is its frame, and marking.js and storage.js what it does.
void write_marking(const struct class *class, FILE *file);
// A page for each student, in a folder that is made if need be. False with a message.
bool write_feedback(const struct class *class, const char *folder);
bool is_our_page(const char *start);

// The title is `kind` and then `name`. Only a page `with_script` may run one.
void page_begin(struct text *page, const char *kind, const char *name, bool with_script);
// A file of this folder, as it is.
void page_include(struct text *page, const char *name);
// Writes what the page has so far, so that a large one is never whole in memory.
void page_flush(struct text *page, FILE *file);
void page_end(struct text *page, FILE *file);

// Whether a page on the whole class must leave the plots out. The second says so on stderr.
bool is_too_large_for_plots(const struct class *class);
void warn_if_too_large(const struct class *class);

// The points for each item, and the markers' comments. A student may read these.
void html_marks(struct text *page, const struct graded_lab *lab, const struct entry *entry);
// For markers only.
void html_flags(struct text *page, const struct entry *entry);
void html_version(struct text *page, const struct lines *guide, const struct entry *entry);
// The note beside its record, and then the student's code.
void html_work(struct text *page, const struct entry *entry, bool without_pictures);

// The parts of that.
void html_prose(struct text *page, const struct note *note, struct gallery *gallery);
void html_record(struct text *page, const struct note *note, struct gallery *gallery);
// Adds nothing when the file was not handed in.
void html_code(struct text *page, const struct entry *entry, enum task task);

#endif
