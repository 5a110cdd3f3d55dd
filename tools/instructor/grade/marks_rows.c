// Matches the rows of a file of marks to students.
#include "instructor/grade/marks_rows.h"

#include "instructor/handin/join.h"

struct directory {
    struct lookup keys, labels, aliases;
};

static void enter_student(struct directory *directory, const struct handins *students, size_t at) {
    const struct student *const student = &students->items[at];
    for (size_t i = 0; i < student->keys.count; i++)
        lookup_add(&directory->keys, student->keys.items[i], at);
    lookup_add(&directory->labels, id_hash(student->label ? student->label : student->name), at);
    lookup_add(&directory->aliases, id_hash(student->name), at);
    lookup_add(&directory->aliases, name_hash(student->name), at);
    if (student->person)
        enter_person(&directory->aliases, student->person, at);
}

static struct directory directory_of(const struct handins *students) {
    struct directory directory = {0};
    for (size_t i = 0; i < students->count; i++)
        enter_student(&directory, students, i);
    return directory;
}

static void directory_free(struct directory *directory) {
    lookup_free(&directory->keys);
    lookup_free(&directory->labels);
    lookup_free(&directory->aliases);
}

static struct key key_at(const struct marks_file *file, size_t row) {
    return key_parse(marks_cell(file, row, MARKS_KEY));
}

static size_t by_name(const struct directory *directory, const struct marks_file *file,
                      size_t row) {
    const char *const name = marks_cell(file, row, MARKS_STUDENT);
    const size_t labelled = lookup_only(&directory->labels, id_hash(name));
    return labelled != NOBODY ? labelled : find_person(&directory->aliases, name);
}

static size_t student_at(const struct directory *directory, const struct marks_file *file,
                         size_t row) {
    const size_t keyed = lookup_only(&directory->keys, key_at(file, row).student);
    return keyed != NOBODY ? keyed : by_name(directory, file, row);
}

// `lab_count` for a lab that is not being graded.
static size_t lab_at(const struct class *class, const struct marks_file *file, size_t row) {
    const char *const cell = marks_cell(file, row, MARKS_LAB);
    const int number = lab_in_name(cell + strspn(cell, " '"));
    size_t at = 0;
    while (at < class->lab_count && class->labs[at].number != number)
        at++;
    return at;
}

static bool has_typed_total(const struct marks_file *file, size_t row) {
    const double total = points_in(marks_cell(file, row, MARKS_POINTS));
    return *marks_cell(file, row, MARKS_OVERRIDE) ||
           (!isnan(total) && round(100 * total) != (double)key_at(file, row).hundredths);
}

// Whether a person has put anything in the row.
static bool is_typed_in(const struct marks_file *file, size_t row) {
    static const enum marks_column tools[] = {
        MARKS_STUDENT,     MARKS_LAB,   MARKS_POINTS, MARKS_MOST,      MARKS_WAITING,
        MARKS_WAITING_FOR, MARKS_FLAGS, MARKS_KEY,    MARKS_DAYS_LATE, MARKS_RERUN};
    const struct strings *const cells = &file->sheet.items[row];
    size_t filled = 0;
    for (size_t i = 0; i < cells->count; i++)
        filled += *skip_spaces(cells->items[i]) != '\0';
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        filled -= *marks_cell(file, row, tools[i]) != '\0';
    return filled > 0 || has_typed_total(file, row);
}

void add_marked_students(struct marks_file *file, struct class *class) {
    struct directory directory = directory_of(&class->students);
    for (size_t row = file->sheet.header + 1; row < file->sheet.count; row++) {
        const char *const name = marks_cell(file, row, MARKS_STUDENT);
        if (!*name || lab_at(class, file, row) == class->lab_count ||
            student_at(&directory, file, row) != NOBODY || !is_typed_in(file, row))
            continue;
        // Marks for the prose of a note that has since been moved away are only a part of a total.
        const struct key key = key_at(file, row);
        if (key.answers && !has_typed_total(file, row))
            continue;
        struct student *const student = handins_add(&class->students, name, "");
        student->keys.items[0] = key.student ? key.student : student->keys.items[0];
        student->only_in_marks = true;
        enter_student(&directory, &class->students, class->students.count - 1);
        complain("%s: row %zu is for %s, of whom there is no work; it counts, unless you meant "
                 "another student",
                 file->path, row + 1, name);
    }
    directory_free(&directory);
    handins_arrange(&class->students);
}

// When the roster shows that two students were one, each has a row. An untouched one is dropped.
static void keep_one(struct marks_file *file, size_t *kept, size_t row, const char *label) {
    const bool joined = key_at(file, *kept).student != key_at(file, row).student;
    if (!joined || (is_typed_in(file, *kept) && is_typed_in(file, row)))
        fail(STATUS_FAILED, "%s: rows %zu and %zu are both for %s in lab %s; delete one",
             file->path, *kept + 1, row + 1, label, marks_cell(file, row, MARKS_LAB));
    const size_t dropped = is_typed_in(file, row) ? *kept : row;
    *kept = dropped == row ? *kept : row;
    strings_free(&file->sheet.items[dropped]);
}

void match_rows(struct marks_file *file, const struct class *class) {
    const size_t students = class->students.count;
    struct directory directory = directory_of(&class->students);
    file->rows = NEW(size_t, class->lab_count * students);
    // Rows with a key that fits go first, and then those that are left.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = file->sheet.header + 1; row < file->sheet.count; row++) {
            const struct key key = key_at(file, row);
            const size_t keyed = lookup_only(&directory.keys, key.student);
            if ((keyed == NOBODY) != (pass == 1))
                continue;
            const size_t student = pass == 0 ? keyed : by_name(&directory, file, row);
            const size_t lab = lab_at(class, file, row);
            if (student == NOBODY || lab == class->lab_count)
                continue;
            size_t *const kept = &file->rows[lab * students + student];
            if (!*kept)
                *kept = row;
            else if (pass == 0 || key.version == 0) // Or it is the row of a namesake who has left.
                keep_one(file, kept, row, class->students.items[student].label);
        }
    }
    directory_free(&directory);
}

bool has_other_students(const struct marks_file *file, const struct class *class) {
    struct directory directory = directory_of(&class->students);
    bool others = false;
    for (size_t row = file->sheet.header + 1; row < file->sheet.count; row++)
        others |=
            *marks_cell(file, row, MARKS_STUDENT) && student_at(&directory, file, row) == NOBODY;
    directory_free(&directory);
    return others;
}
