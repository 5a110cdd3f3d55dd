// A page for each student: their notes and code, their marks and the markers' comments. It has no
// flag, as a flag can name a classmate or read as an accusation.
#include "instructor/grade/output.h"
#include "instructor/pages/page.h"

#include <inttypes.h>

// The login or the name, made safe for any file system.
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
    return finish_file(&out, path);
}

bool write_feedback(const struct class *class, const char *folder) {
    bool ok = make_own_folder(folder);
    struct strings stems = {0};
    struct lookup taken = {0};
    size_t unfinished = 0;
    for (size_t i = 0; ok && i < class->students.count; i++) {
        strings_keep(&stems, file_stem(&class->students.items[i]));
        lookup_add(&taken, id_hash(stems.items[i]), i);
        unfinished += student_score(class, i).waiting > 0;
    }
    struct arena arena = {0};
    for (size_t i = 0; ok && i < stems.count; i++) {
        arena_enter(&arena);
        // Two names that differ only in case are one file on a Mac.
        const char *const path =
            lookup_only(&taken, id_hash(stems.items[i])) == i
                ? format_string("%s/%s.html", folder, stems.items[i])
                : format_string("%s/%s-%" PRIx64 ".html", folder, stems.items[i],
                                class->students.items[i].keys.items[0]);
        ok = write_student(class, i, path);
        arena_release(&arena);
    }
    if (unfinished > 0)
        complain(
            "some of the feedback shows points that still wait for your marks (%zu of %zu files)",
            unfinished, stems.count);
    return ok;
}
