// Prints the table of students, and then the flags.
#include "instructor/grade/summary.h"

#include "base/encoding.h"
#include "base/table.h"

char *shortened(const char *name, size_t width) {
    size_t length = 0;
    for (const char *at = name; *at; next_code(&at))
        length++;
    if (length <= width)
        return copy_string(name);
    for (; length > width - 3; length--)
        next_code(&name);
    return format_string("...%s", name);
}

// With a roster, those who handed in nothing have one list for each lab.
static bool is_absent(const struct class *class, const struct entry *entry) {
    return class->roster.count > 0 && entry->flags[FLAG_MISSING] && !entry->fingerprint;
}

static bool is_listed(const struct class *class, const struct entry *entry, enum flag_kind flag) {
    return entry->flags[flag] && !(flag == FLAG_MISSING && is_absent(class, entry));
}

static void print_absent(const struct class *class, const struct graded_lab *lab) {
    size_t absent = 0;
    for (const struct entry *entry = lab->entries; entry < lab->entries + class->students.count;
         entry++) {
        if (!is_absent(class, entry))
            continue;
        if (absent++ == 0)
            printf("\nHanded in nothing for lab %s:\n", lab->folder.number);
        print_paragraph(stdout, "  ", "%s%s", entry->student->label,
                        is_excused(entry) ? " (excused)" : "");
    }
}

static void print_flags(const struct class *class, size_t student) {
    const char *label = class->students.items[student].label;
    for (size_t i = 0; i < class->lab_count; i++) {
        const struct entry *const entry = &class->labs[i].entries[student];
        for (enum flag_kind flag = 0; flag < FLAG_COUNT; flag++) {
            if (!is_listed(class, entry, flag))
                continue;
            if (label)
                print_wrapped(stdout, "", label);
            label = NULL;
            char lead[16];
            snprintf(lead, sizeof lead, "  %s  ", class->labs[i].folder.number);
            print_paragraph(stdout, lead, "%s: %s", flag_name(flag), entry->flags[flag]);
        }
    }
}

void print_class(const struct class *class) {
    static const char *const headings[] = {"student", "notes", "points", "of", "waiting", "flags"};
    struct table table = {.align = "lrrrrr", .header_rows = 1};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_cell(&table, "%s", headings[i]);
    size_t all_flags = 0;
    for (size_t student = 0; student < class->students.count; student++) {
        size_t notes = 0, flags = 0;
        for (size_t i = 0; i < class->lab_count; i++) {
            notes += class->labs[i].entries[student].file != NULL;
            for (enum flag_kind flag = 0; flag < FLAG_COUNT; flag++)
                flags += class->labs[i].entries[student].flags[flag] != NULL;
        }
        const struct score score = student_score(class, student);
        strings_keep(&table.cells, shortened(class->students.items[student].label, 36));
        table_cell(&table, "%zu/%zu", notes, class->lab_count);
        table_cell(&table, "%s", format_points(score.points).text);
        table_cell(&table, "%s", format_points(score.most).text);
        table_cell(&table, "%s", format_points(score.waiting).text);
        table_cell(&table, "%zu", flags);
        all_flags += flags;
    }
    table_print(&table, stdout);
    if (all_flags > 0)
        printf("\nA flag is something to look at. It is not a finding.\n\n");
    for (size_t student = 0; student < class->students.count; student++)
        print_flags(class, student);
    for (size_t i = 0; i < class->lab_count; i++)
        print_absent(class, &class->labs[i]);
}
