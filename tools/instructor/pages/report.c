// Writes the report: the class, the flags, and for each lab its chart and its notes.
#include "instructor/pages/report.h"

#include "instructor/pages/page.h"
#include "instructor/pages/scatter.h"

static bool is_flagged(const struct entry *entry) {
    for (enum flag_kind flag = 0; flag < FLAG_COUNT; flag++)
        if (entry->flags[flag])
            return true;
    return false;
}

static void add_title(struct text *page, const struct class *class) {
    size_t notes = 0, waiting = 0, flagged = 0;
    for (size_t i = 0; i < class->lab_count; i++) {
        for (size_t j = 0; j < class->students.count; j++) {
            const struct entry *const entry = &class->labs[i].entries[j];
            notes += entry->file != NULL;
            waiting += entry_score(&class->labs[i], entry).waiting > 0;
            flagged += is_flagged(entry);
        }
    }
    text_printf(
        page,
        "<p>Students: <b>%zu</b> &middot; notes read: <b>%zu</b> of %zu &middot; "
        "waiting for marks: <b>%zu</b> &middot; flagged: <a href=#flags><b>%zu</b></a></p>\n",
        class->students.count, notes, class->students.count * class->lab_count, waiting, flagged);
}

static void add_overview(struct text *page, const struct class *class) {
    html_add(page,
             "<h2>The class</h2>\n<p class=quiet>Points so far, with those that wait for your "
             "mark in brackets. A shaded cell with a ! has a flag.</p>\n"
             "<div class=wide><table><tr><th>Student");
    for (size_t i = 0; i < class->lab_count; i++)
        text_printf(page, "<th><a href=#lab-%s>Lab %s</a>", class->labs[i].folder.number,
                    class->labs[i].folder.number);
    html_add(page, "<th>Total<th>Of<th>Waiting\n");
    for (size_t student = 0; student < class->students.count; student++) {
        html_add(page, "<tr><td>");
        html_text(page, class->students.items[student].label);
        for (size_t i = 0; i < class->lab_count; i++) {
            const struct graded_lab *const lab = &class->labs[i];
            const struct score score = entry_score(lab, &lab->entries[student]);
            const bool flagged = is_flagged(&lab->entries[student]);
            text_printf(page, "<td%s><a href=#note-%s-%zu>%s</a>", flagged ? " class=flag" : "",
                        lab->folder.number, student,
                        is_excused(&lab->entries[student]) ? "excused"
                                                           : format_points(score.points).text);
            if (score.waiting > 0)
                text_printf(page, " (%s)", format_points(score.waiting).text);
            html_add(page, flagged ? " !" : "");
        }
        const struct score total = student_score(class, student);
        text_printf(page, "<td><b>%s</b><td>%s<td>%s\n", format_points(total.points).text,
                    format_points(total.most).text, format_points(total.waiting).text);
    }
    html_add(page, "</table></div>\n");
}

static void add_flags(struct text *page, const struct class *class) {
    html_add(page, "<h2 id=flags>Flags</h2>\n<p class=quiet>A flag is something to look at. It is "
                   "not a finding.</p>\n<div class=wide><table>");
    size_t count = 0;
    // By kind, and missing notes last, as there may be hundreds of those.
    for (size_t kind = 1; kind <= FLAG_COUNT; kind++) {
        const enum flag_kind flag = (enum flag_kind)((FLAG_MISSING + kind) % FLAG_COUNT);
        for (size_t student = 0; student < class->students.count; student++) {
            for (size_t i = 0; i < class->lab_count; i++) {
                const struct entry *const entry = &class->labs[i].entries[student];
                const char *const number = class->labs[i].folder.number;
                if (!entry->flags[flag])
                    continue;
                html_add(page, count++
                                   ? "<tr><td>"
                                   : "<tr><th>Student<th>Lab<th>Flag<th>What was seen\n<tr><td>");
                html_text(page, entry->student->label);
                text_printf(page, "<td><a href=#note-%s-%zu>%s</a><td>%s<td class=words>", number,
                            student, number, flag_name(flag));
                html_text(page, entry->flags[flag]);
                html_add(page, "\n");
            }
        }
    }
    html_add(page, count ? "</table></div>\n" : "</table></div>\n<p>There are none.</p>\n");
}

// Each note is folded, or a class of 120 would be a page of 240,000 pixels. A link opens it.
static void add_note(struct text *page, const struct class *class, const struct graded_lab *lab,
                     const struct guide *guide, size_t student) {
    const struct entry *const entry = &lab->entries[student];
    const struct score score = entry_score(lab, entry);
    html_wrap(page, "<details><summary><bdi>", entry->student->label, "</bdi>");
    text_printf(
        page, ", lab %s: %s of %s%s</summary><article id=note-%s-%zu>\n", lab->folder.number,
        format_points(score.points).text, format_points(score.most).text,
        is_flagged(entry) ? " <span class=flag>flagged</span>" : "", lab->folder.number, student);
    html_marks(page, lab, entry);
    html_flags(page, entry);
    html_version(page, guide, entry);
    html_work(page, entry, has_no_room(class));
    html_add(page, "<p><a href=#top>Top</a></p></article></details>\n");
}

void write_report(const struct class *class, FILE *file) {
    struct text page = {0};
    page_begin(&page, "Notes: ", base_name(class->students.root), false);
    explain_no_room(class);
    add_title(&page, class);
    add_overview(&page, class);
    add_flags(&page, class);
    for (size_t i = 0; i < class->lab_count; i++) {
        const struct graded_lab *const lab = &class->labs[i];
        text_printf(&page, "<h2 id=lab-%s>", lab->folder.number);
        html_wrap(&page, "Lab ", lab->folder.name, ": predicted against measured</h2>\n");
        html_scatter(&page, lab);
        struct guide guide = guide_read(&lab->folder);
        for (size_t student = 0; student < class->students.count; student++) {
            add_note(&page, class, lab, &guide, student);
            page_flush(&page, file);
        }
        guide_free(&guide);
    }
    page_end(&page, file);
}
