// Names and writes the feedback files.
#include "instructor/pages/feedback.h"

#include "instructor/grade/output.h"
#include "instructor/pages/page.h"

#include <inttypes.h>
#include <sys/stat.h>

// The login or the name, made safe for any file system. The caller frees it.
static char *file_stem(const struct student *student) {
    const char *const login = student->person ? login_of(student->person) : "";
    const char *const name = *login ? login : student->label, *end = name;
    while (*end && end - name < 100)
        next_code(&end);
    char *const stem = copy_span(name, (size_t)(end - name));
    for (char *at = stem; *at; at++)
        if (strchr("/\\:*?\"<>|", *at) || (at == stem && strchr(".-", *at)))
            *at = '_';
    return stem;
}

static bool write_student(const struct class *class, size_t student, const char *path) {
    if (!may_replace(path, is_our_page))
        return false;
    struct text page = {0};
    page_begin(&page, "Feedback for ", class->students.items[student].label, false);
    for (const struct graded_lab *lab = class->labs; lab < class->labs + class->lab_count; lab++) {
        const struct entry *const entry = &lab->entries[student];
        html_wrap(&page, "<h2>Lab ", lab->folder.name, "</h2>\n");
        html_marks(&page, lab, entry);
        if (!entry->file)
            html_add(&page, "<p class=quiet>There is no note to show.</p>\n");
        html_work(&page, entry, false);
    }
    struct replacement out = replacement_begin(path);
    out.derived = true;
    if (out.file)
        page_end(&page, out.file);
    else
        free(page.chars);
    return finish_file(&out, path);
}

static bool make_folder(const char *folder) {
    char *const stamp = format_string("%s/" FEEDBACK_STAMP, folder);
    const char *why = mkdir(folder, 0777) == 0 || errno == EEXIST ? NULL : strerror(errno);
    const bool made = !why && replace_file(stamp, "", 0, &why);
    if (!made)
        complain("cannot write in %s: %s; name another folder", folder, why);
    free(stamp);
    return made;
}

bool write_feedback(const struct class *class, const char *folder) {
    bool sound = make_folder(folder);
    struct strings stems = {0};
    struct lookup taken = {0};
    size_t unfinished = 0;
    for (size_t i = 0; sound && i < class->students.count; i++) {
        strings_keep(&stems, file_stem(&class->students.items[i]));
        lookup_add(&taken, id_hash(stems.items[i]), i);
        unfinished += student_score(class, i).waiting > 0;
    }
    for (size_t i = 0; sound && i < stems.count; i++) {
        // Two names that differ only in case are one file on a Mac.
        char *const path = lookup_only(&taken, id_hash(stems.items[i])) == i
                               ? format_string("%s/%s.html", folder, stems.items[i])
                               : format_string("%s/%s-%" PRIx64 ".html", folder, stems.items[i],
                                               class->students.items[i].keys.items[0]);
        sound = write_student(class, i, path);
        free(path);
    }
    if (unfinished > 0)
        complain(
            "some of the feedback shows points that still wait for your marks (%zu of %zu files)",
            unfinished, stems.count);
    strings_free(&stems);
    lookup_free(&taken);
    return sound;
}
