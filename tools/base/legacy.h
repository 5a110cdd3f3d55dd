// Temporary: what callers still use while they move to the arena and the table of flags.
#ifndef LEGACY_H
#define LEGACY_H
#include <sched.h>
#define free(pointer) ((void)(pointer))
#define strings_free(list) ((void)(*(list) = (struct strings){0}))
#define numbers_free(list) ((void)(*(list) = (struct numbers){0}))
#define results_free(list) ((void)(*(list) = (struct results){0}))
#define run_report_free(report) ((void)(*(report) = (struct run_report){0}))
#define finished_free(finished) ((void)(finished))
#define line_reader_free(reader) ((void)(reader))
#define sheet_free(sheet) ((void)(sheet))
struct flags {
    char *const *next;
};
bool take_flag(struct flags *flags, const char *name);
bool take_help(struct flags *flags);
bool take_value(struct flags *flags, const char *name, const char *example, const char **value);
bool take_word(struct flags *flags, const char **word);
#endif
