// What this run tells programs. Whatever is printed for people is also added to `this_run`, and
// --report writes that to a file at the end. tools/lab reads the file, and never the messages.
#include "harness/report/record.h"

#include "harness/lab.h"

struct run_report this_run = {.empty_call_ns = NAN};
const char *subtitle;

bool record_omission(const char *variant, const char *reason) {
    if (run_report_omission(&this_run, variant))
        return false;
    struct omission omission;
    snprintf(omission.variant, sizeof omission.variant, "%s", variant);
    snprintf(omission.words, sizeof omission.words, "%s", reason);
    APPEND(struct omission, &this_run.omissions, omission);
    return true;
}

void announce_omission(const char *variant, const char *reason) {
    if (record_omission(variant, reason))
        complain("%s is left out, as %s", variant, reason);
}

void lab_found(const char *name, double value, const char *format, ...) {
    struct finding finding = {.value = value};
    snprintf(finding.name, sizeof finding.name, "%s", name);
    va_list values;
    va_start(values, format);
    vsnprintf(finding.words, sizeof finding.words, format, values);
    va_end(values);
    APPEND(struct finding, &this_run.findings, finding);
}

// In place and not by renaming, as the path may be a pipe or /dev/fd/3.
void record_write(const char *path) {
    char *const text = run_report_text(&this_run);
    FILE *const file = fopen(path, "w");
    if (!file || fputs(text, file) == EOF || fclose(file) != 0)
        fail(STATUS_FAILED, "cannot write %s: %s; give --report another file", path,
             strerror(errno));
    free(text);
}
