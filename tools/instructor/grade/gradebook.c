// Writes the gradebook. It has only finished marks, under logins that the importer will know.
// Importing an empty cell clears the mark that the gradebook holds, so the file never has one.
#include "common/csv.h"
#include "instructor/grade/output.h"
#include "instructor/handin/join.h"

static const char *const headings[] = {"Student", "ID", "SIS User ID", "SIS Login ID", "Section"};
enum { NAME, CANVAS_ID, NUMBER, LOGIN, SECTION, FIRST_LAB };

bool is_our_gradebook(const char *start) {
    const struct sheet sheet = sheet_parse(start, ',');
    bool ours = sheet.count > 0 && sheet.items[0].count > FIRST_LAB;
    for (size_t i = 0; ours && i < sheet.items[0].count; i++) {
        const char *const cell = sheet.items[0].items[i];
        ours = i < FIRST_LAB ? same(cell, headings[i])
                             : starts_with(cell, "Lab ") && strlen(cell) == strlen("Lab 03");
    }
    return ours;
}

// What follows Student: in the student's latest note that has it; empty without one.
static const char *signature_of(const struct class *class, size_t student) {
    for (size_t i = class->lab_count; i-- > 0;)
        if (class->labs[i].entries[student].signature)
            return class->labs[i].entries[student].signature;
    return "";
}

// Whether most students sign with their folder's name, which then serves for those with no note.
static bool names_are_logins(const struct class *class) {
    size_t signers = 0, alike = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        signers += *signature_of(class, i) != '\0';
        alike += id_hash(signature_of(class, i)) == id_hash(class->students.items[i].name);
    }
    return 2 * alike > signers;
}

// Without a roster, the login is what the student signed with, and a copied note has its author's.
// This is a folder's name or another signature of theirs that disagrees with `login`, or NULL.
static const char *other_login(const struct class *class, size_t at, const char *login,
                               bool by_name) {
    const struct student *const student = &class->students.items[at];
    if (class->roster.count > 0 || student->lms == LMS_BLACKBOARD || !*login)
        return NULL;
    if (by_name && login_hash(student->name) && login_hash(student->name) != login_hash(login))
        return student->name;
    for (size_t i = 0; i < class->lab_count; i++) {
        const char *const signature = class->labs[i].entries[at].signature;
        if (signature && login_hash(signature) && login_hash(signature) != login_hash(login))
            return signature;
    }
    return NULL;
}

static const char *find_login(const struct class *class, size_t at, bool by_name) {
    const struct student *const student = &class->students.items[at];
    if (class->roster.count > 0 || student->lms == LMS_CANVAS)
        return student->person ? login_of(student->person) : "";
    const bool named = student->lms == LMS_BLACKBOARD || student->only_in_marks ||
                       (by_name && !*signature_of(class, at));
    return login_in(named ? student->name : signature_of(class, at));
}

// Which system the file is for, as far as the roster or the downloads tell.
static enum lms lms_of(const struct class *class) {
    enum lms lms = class->roster.lms;
    for (size_t i = 0; i < class->students.count && !lms; i++)
        lms = class->students.items[i].lms;
    return lms;
}

// The cells before a student's marks.
static struct strings identity(const struct class *class, size_t at, const char *login) {
    const struct student *const student = &class->students.items[at];
    const struct person *const person = student->person;
    struct strings row = {0};
    strings_add(&row, student->label);
    strings_add(&row, student->lms == LMS_CANVAS && class->roster.lms != LMS_CANVAS ? student->id
                      : person ? person->details[DETAIL_CANVAS_ID]
                               : "");
    strings_add(&row, person ? person->details[DETAIL_NUMBER] : "");
    strings_add(&row, login);
    strings_add(&row, person ? person->details[DETAIL_SECTION] : "");
    return row;
}

// Moodle stops at a row whose user it cannot find, and older versions give its marks to the row
// above. Canvas asks whose it is. A roster of numbers alone is imported by number.
static bool can_place(const struct class *class, const struct student *student,
                      const struct strings *row, bool any_login) {
    if (class->roster.count > 0 && !student->person)
        return false;
    return *row->items[LOGIN] || lms_of(class) == LMS_CANVAS || (!any_login && *row->items[NUMBER]);
}

// A student's row without its marks; no cells, with a message, for one who is left out.
static struct strings place_student(const struct class *class, size_t at,
                                    const struct strings *logins, const struct lookup *holders,
                                    bool by_name) {
    const struct student *const student = &class->students.items[at];
    const char *const login = logins->items[at];
    const char *const other = other_login(class, at, login, by_name);
    const size_t same_login = lookup_other(holders, id_hash(login), at);
    const struct strings row = identity(class, at, login);
    if (same_login != NOBODY)
        complain("%s is left out of the gradebook, as %s has the login '%s' too; give a --roster",
                 student->label, class->students.items[same_login].label, login);
    else if (other)
        complain("%s is left out of the gradebook, as their login could be '%s' or '%s'; give a "
                 "--roster",
                 student->label, login, other);
    else if (!can_place(class, student, &row, holders->used > 0))
        complain("%s is left out of the gradebook, %s", student->label,
                 class->roster.count == 0 ? "for want of a login; give a --roster"
                 : student->person        ? "as the roster has no login for them; add it"
                                          : "as they are not on the roster");
    else if (class->lab_count == 1 && is_excused(&class->labs[0].entries[at]) &&
             lms_of(class) == LMS_MOODLE)
        complain("%s is left out of the gradebook, as Moodle imports no excuse; exclude their "
                 "grade there",
                 student->label);
    else
        return row;
    return (struct strings){0};
}

enum hold { HOLD_WAITING, HOLD_NOT_DUE, HOLD_EXCUSED, HOLD_NONE };

// Why an entry has no cell to import. A part of a mark would reach the student as if it were the
// whole.
static enum hold hold_of(const struct graded_lab *lab, const struct entry *entry, enum lms lms) {
    if (entry_score(lab, entry).waiting > 0)
        return HOLD_WAITING;
    if (entry->flags[FLAG_MISSING] && !is_marked(entry) && lab->scheme.due > time(NULL))
        return HOLD_NOT_DUE;
    return is_excused(entry) && lms == LMS_MOODLE ? HOLD_EXCUSED : HOLD_NONE;
}

// Whether every student who has a row has a mark. If not, it says who holds the lab back.
static bool is_ready(const struct class *class, const struct graded_lab *lab,
                     const struct strings *rows) {
    enum { MOST_NAMED = 10 };
    static const char *const words[HOLD_NONE][2] = {
        [HOLD_WAITING] = {"points wait for", "give those marks, or an override"},
        [HOLD_NOT_DUE] = {"it is not yet due, and nothing has come from",
                          "run this again after the deadline"},
        [HOLD_EXCUSED] = {"Moodle imports no excuse, as for",
                          "give --labs this lab alone, which leaves their rows out"}};
    const enum lms lms = lms_of(class);
    struct text names[HOLD_NONE] = {0};
    size_t counts[HOLD_NONE] = {0};
    for (size_t i = 0; i < class->students.count; i++) {
        const enum hold hold = rows[i].count > 0 ? hold_of(lab, &lab->entries[i], lms) : HOLD_NONE;
        if (hold < HOLD_NONE && counts[hold]++ < MOST_NAMED)
            text_printf(&names[hold], "%s%s", counts[hold] > 1 ? ", " : "",
                        class->students.items[i].label);
    }
    bool ready = true;
    for (enum hold hold = 0; hold < HOLD_NONE; hold++) {
        if (counts[hold] > MOST_NAMED)
            text_printf(&names[hold], " and %zu more", counts[hold] - MOST_NAMED);
        if (counts[hold] > 0)
            complain("lab %s is left out of the gradebook: %s %s; %s", lab->folder.number,
                     words[hold][0], names[hold].chars, words[hold][1]);
        ready &= counts[hold] == 0;
    }
    return ready;
}

void write_gradebook(const struct class *class, FILE *file) {
    const size_t students = class->students.count;
    const bool by_name = names_are_logins(class);
    struct sheet sheet = {NEW(struct strings, 1 + students), 1 + students, .separator = ','};
    struct strings *const header = sheet.items, *const rows = sheet.items + 1, logins = {0};
    struct lookup holders = {0};
    for (size_t i = 0; i < FIRST_LAB; i++)
        strings_add(header, headings[i]);
    for (size_t at = 0; at < students; at++) {
        strings_add(&logins, find_login(class, at, by_name));
        lookup_add(&holders, id_hash(logins.items[at]), at);
    }
    for (size_t at = 0; at < students; at++)
        rows[at] = place_student(class, at, &logins, &holders, by_name);
    for (const struct graded_lab *lab = class->labs; lab < class->labs + class->lab_count; lab++) {
        if (!is_ready(class, lab, rows))
            continue;
        strings_keep(header, format_string("Lab %s", lab->folder.number));
        for (size_t at = 0; at < students; at++)
            if (rows[at].count > 0)
                strings_add(&rows[at],
                            is_excused(&lab->entries[at])
                                ? "EX"
                                : format_points(entry_score(lab, &lab->entries[at]).points).text);
    }
    if (header->count > FIRST_LAB)
        sheet_write(&sheet, file);
    else
        complain("the gradebook is empty, as no lab is ready to import");
}
