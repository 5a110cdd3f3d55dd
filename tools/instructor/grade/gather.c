// Reads the class's folder, and says what in it could not be placed.
#include "instructor/grade/gather.h"

#include "base/files.h"
#include "instructor/handin/join.h"

struct class gather_students(const char *folder, const char *roster, bool single) {
    struct class class = {.students = handins_read(folder, single)};
    struct handins *const students = &class.students;
    char *const own = format_string("%s/roster.csv", folder);
    if (roster && students->single)
        fail(STATUS_USAGE, "%s is one student's folder, and a roster is for a class; leave it out",
             folder);
    if (roster || (!students->single && file_exists(own)))
        class.roster = roster_read(roster ? roster : own);
    free(own);
    join_students(students, &class.roster);
    for (size_t i = 0; i < students->strays.count; i++)
        complain("%s is not graded, as it is no student's; %s", students->strays.items[i],
                 has_ending(students->strays.items[i], "zip")
                     ? "unpack a download, or move a student's zip into a folder with their name"
                     : "move it into a folder with their name");
    for (size_t i = 0; i < students->count; i++)
        if (students->items[i].doubt)
            complain("%s", students->items[i].doubt);
    return class;
}

struct labs gather_labs(const struct handins *students, const char *list, const char *folder) {
    bool wanted[LAB_NUMBERS] = {0};
    for (const char *at = list; at && *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        char *const typed = copy_span(at, strcspn(at, ", "));
        const struct lab_folder lab = named_lab(typed);
        wanted[strtol(lab.number, NULL, 10)] = true;
        free(typed);
    }
    for (size_t i = 0; !list && i < students->count; i++)
        for (size_t j = 0; j < students->items[i].files.count; j++)
            if (students->items[i].files.items[j].kind == FILE_NOTE)
                wanted[students->items[i].files.items[j].lab] = true;
    struct labs labs = {0};
    for (unsigned number = 0; number < LAB_NUMBERS && students->count != 0; number++) {
        char typed[4];
        snprintf(typed, sizeof typed, "%02u", number);
        struct lab_folder lab;
        if (wanted[number] && course_find(typed, &lab))
            APPEND(struct lab_folder, &labs, lab);
        else if (wanted[number])
            complain("notes for lab %s are not graded, as this course has no such lab", typed);
    }
    if (labs.count == 0)
        fail(STATUS_FAILED,
             "found no notes in %s; it should hold a folder for each student, with notes/NN.md, or "
             "an unpacked download from Canvas, Moodle, Blackboard or Brightspace%s",
             folder, students->count ? ". With --labs NN it lists what each handed in" : "");
    return labs;
}

void name_unused(const struct handins *students, const struct labs *labs, bool only_code) {
    for (size_t i = 0; i < students->count; i++) {
        const struct handed_files *const files = &students->items[i].files;
        for (const struct handed *file = files->items; file < files->items + files->count; file++) {
            const bool wanted =
                !only_code || file->fault == link_leaves || has_ending(file->name, "c h zip");
            char *const why = wanted ? handed_unused(files, file, labs) : NULL;
            char *const place = why ? handed_place(file, students->root) : NULL;
            if (why)
                complain("%s is not used: %s", place, why);
            free(place);
            free(why);
        }
    }
}
