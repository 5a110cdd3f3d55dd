// tools/lab grade: marks a class's notes. It reads them as text, and runs nothing of a student's.
// grade/class.h has the steps.
#include "base/table.h"
#include "cli/commands/commands.h"
#include "instructor/grade/assess.h"
#include "instructor/grade/gather.h"
#include "instructor/grade/gradebook.h"
#include "instructor/grade/gradescope.h"
#include "instructor/grade/marks.h"
#include "instructor/grade/marks_rows.h"
#include "instructor/grade/output.h"
#include "instructor/grade/summary.h"
#include "instructor/pages/feedback.h"
#include "instructor/pages/marking.h"
#include "instructor/pages/page.h"
#include "instructor/pages/report.h"

static const char help[] =
    "usage: tools/lab grade DIR [--labs NN,NN] [--roster FILE] [--rubric FILE]\n"
    "           [--marks FILE]... [--marking FILE] [--feedback DIR] [--html FILE]\n"
    "           [--gradebook FILE] [--gradescope FILE] [--csv] [--single] [--regrade]\n"
    "\n"
    "Marks what can be checked in a class's notes: a folder for each student, or\n"
    "downloads from Canvas, Moodle, Blackboard or Brightspace. You mark the prose in\n"
    "the marking page or in DIR/marks.csv, and run it again. It runs no student's\n"
    "code; `tools/lab rerun` does.\n"
    "\n"
    "  --labs NN,NN       grade these labs; by default, all that anyone handed in\n"
    "  --roster FILE      who is enrolled; in place of DIR/roster.csv\n"
    "  --rubric FILE      in place of DIR/rubric.txt, or else expected/rubric.txt\n"
    "  --marks FILE       in place of DIR/marks.csv and DIR/markers/*.csv; several\n"
    "                     are merged, and the first is kept up to date\n"
    "  --marking FILE     write a page to mark in, one question at a time\n"
    "  --feedback DIR     write a page for each student, with marks and comments\n"
    "  --html FILE        write a report on the class, with every note\n"
    "  --gradebook FILE   write a gradebook CSV, with a column for each finished lab\n"
    "  --gradescope FILE  write Gradescope's results.json\n"
    "  --csv              print a row for each student and lab, in place of the table\n"
    "  --single           DIR is one student's, so no rubric or marks in it count\n"
    "  --regrade          let a changed rubric change labs that are already marked\n"
    "\n"
    "example: tools/lab grade ~/class --labs 03 --marking marking.html\n";

static const struct {
    const char *flag, *example;
    void (*write)(const struct class *class, FILE *file);
    bool (*is_ours)(const char *start);
} outputs[] = {
    {"--html", "report.html", write_report, is_our_page},
    {"--marking", "marking.html", write_marking, is_our_page},
    {"--gradebook", "gradebook.csv", write_gradebook, is_our_gradebook},
    {"--gradescope", "results.json", write_gradescope, is_our_gradescope},
};

struct request {
    const char *folder, *labs, *roster, *rubric, *feedback, *outputs[COUNT_OF(outputs)];
    struct strings marks;
    bool csv, single, regrade, help;
};

static bool is_same_file(const char *a, const char *b) {
    char *const real_a = realpath(a, NULL), *const real_b = realpath(b, NULL);
    const bool alike = same(a, b) || (real_a && real_b && same(real_a, real_b));
    free(real_a);
    free(real_b);
    return alike;
}

static bool is_among(const char *path, const struct strings *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (is_same_file(path, paths->items[i]))
            return true;
    return false;
}

// A second value is refused, as taking either would ignore the other.
static bool take_once(struct flags *flags, const char *flag, const char *example,
                      const char **value) {
    const char *const before = *value;
    const bool taken = take_value(flags, flag, example, value);
    if (taken && before && !same(before, *value))
        fail(STATUS_USAGE, "%s is given twice; give it once, as in %s %s", flag, flag, example);
    return taken;
}

static bool take_option(struct flags *flags, struct request *request) {
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (take_once(flags, outputs[i].flag, outputs[i].example, &request->outputs[i]))
            return true;
    const char *marks = NULL;
    if (take_value(flags, "--marks", "marks.csv", &marks) && !is_among(marks, &request->marks))
        strings_add(&request->marks, marks);
    return marks || take_once(flags, "--labs", "02,03", &request->labs) ||
           take_once(flags, "--roster", "roster.csv", &request->roster) ||
           take_once(flags, "--rubric", "rubric.txt", &request->rubric) ||
           take_once(flags, "--feedback", "feedback", &request->feedback);
}

static struct request parse_request(struct flags flags) {
    struct request request = {0};
    while (*flags.next) {
        if (take_help(&flags))
            request.help = true;
        else if (take_flag(&flags, "--csv"))
            request.csv = true;
        else if (take_flag(&flags, "--single"))
            request.single = true;
        else if (take_flag(&flags, "--regrade"))
            request.regrade = true;
        else if (!take_option(&flags, &request) &&
                 (request.folder || !take_word(&flags, &request.folder)))
            fail(STATUS_USAGE, "unexpected '%s'; give one folder, and see --help for the flags",
                 *flags.next);
    }
    if (!request.folder && !request.help)
        fail(STATUS_USAGE, "grade what? Give the folder that holds the class's work");
    return request;
}

static char *in_folder(const char *folder, const char *name) {
    return format_string("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

// One student's folder may hold a rubric of their own making. The class's lies beside its marks.
static struct rubric find_rubric(const struct request *request, bool single) {
    const char *const marks = request->marks.count > 0 ? request->marks.items[0] : NULL;
    char *const theirs = in_folder(request->folder, "rubric.txt");
    char *const own = single && marks
                          ? format_string("%.*srubric.txt", (int)(base_name(marks) - marks), marks)
                          : copy_string(theirs);
    char *const shipped = in_folder(course_root(), "expected/rubric.txt");
    const bool counts = file_exists(own) && !(single && is_same_file(own, theirs));
    const struct rubric rubric = rubric_read(request->rubric ? request->rubric
                                             : counts        ? own
                                                             : shipped);
    free(theirs);
    free(own);
    free(shipped);
    return rubric;
}

static void find_marks(struct request *request) {
    char *const own = in_folder(request->folder, "marks.csv");
    char *const markers = in_folder(request->folder, "markers");
    struct strings names = list_folder(markers);
    if (request->marks.count == 0) {
        strings_add(&request->marks, own);
        for (size_t i = 0; i < names.count; i++)
            if (has_ending(names.items[i], "csv"))
                strings_keep(&request->marks, in_folder(markers, names.items[i]));
            else
                complain("%s/%s is not read; save it as CSV", markers, names.items[i]);
    } else if (file_exists(own) && !is_among(own, &request->marks)) {
        complain("%s is not read, as --marks takes its place; name it too, if it has marks", own);
    }
    strings_free(&names);
    free(markers);
    free(own);
}

static bool merge_marks(struct class *class, const struct request *request) {
    struct marks marks = {0};
    for (size_t i = 0; i < request->marks.count; i++) {
        if (i > 0 && !file_exists(request->marks.items[i]))
            fail(STATUS_USAGE, "there is no %s; check its name", request->marks.items[i]);
        APPEND(struct marks_file, &marks, marks_file_read(request->marks.items[i]));
        if (!class->students.single)
            add_marked_students(&marks.items[i], class);
    }
    assess_class(class);
    for (size_t i = 0; i < marks.count; i++)
        match_rows(&marks.items[i], class);
    bool sound = marks_apply(&marks, class);
    // One student's folder shows no copying and no rerun, so it cannot speak for a class's file.
    if (marks.count > 0 && !(class->students.single && has_other_students(marks.items, class))) {
        if (!request->regrade)
            refuse_changed_rubric(marks.items, class);
        marks_file_update(marks.items, class, false);
        struct replacement out = replacement_begin(marks.items->path);
        if (out.file)
            sheet_write_for_excel(&marks.items->sheet, out.file);
        sound &= finish_file(&out, marks.items->path);
    }
    for (size_t i = 0; i < marks.count; i++)
        marks_file_free(&marks.items[i]);
    free(marks.items);
    return sound;
}

static bool write_outputs(const struct class *class, const struct request *request) {
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *const path = request->outputs[i];
        if (path && is_among(path, &request->marks))
            fail(STATUS_USAGE, "%s holds your marks; give %s another file", path, outputs[i].flag);
        if (!path || !may_replace(path, outputs[i].is_ours)) {
            sound &= !path;
            continue;
        }
        struct replacement out = replacement_begin(path);
        out.derived = true;
        if (out.file)
            outputs[i].write(class, out.file);
        sound &= finish_file(&out, path);
    }
    return (!request->feedback || write_feedback(class, request->feedback)) && sound;
}

static void print_csv(const struct class *class) {
    struct marks_file merged = marks_file_read(NULL);
    marks_file_update(&merged, class, true);
    sheet_write(&merged.sheet, stdout);
    marks_file_free(&merged);
}

static void print_summary(const struct class *class, const struct request *request) {
    print_class(class);
    double waiting = 0;
    for (size_t i = 0; i < class->students.count; i++)
        waiting += student_score(class, i).waiting;
    printf("\n");
    if (waiting == 0)
        printf("No points wait for your marks.\n");
    else
        print_paragraph(
            stdout, "next: ",
            "%s points wait for your marks. Give them in the page that `--marking FILE` "
            "writes, or type them in %s, and run this again.",
            format_points(waiting).text,
            request->marks.count ? request->marks.items[0]
                                 : "the file that `--marks FILE` creates");
}

enum status run_grade(char *const *arguments) {
    struct flags flags = {arguments};
    struct request request = parse_request(flags);
    if (request.help) {
        fputs(help, stdout);
        strings_free(&request.marks);
        return STATUS_OK;
    }
    struct class class = gather_students(request.folder, request.roster, request.single);
    class.rubric = find_rubric(&request, class.students.single);
    const struct labs labs = gather_labs(&class.students, request.labs, request.folder);
    for (size_t i = 0; i < labs.count; i++)
        class_add_lab(&class, &labs.items[i]);
    if (!class.students.single)
        find_marks(&request);
    bool sound = merge_marks(&class, &request);
    name_unused(&class.students, &labs, false);
    free(labs.items);
    sound &= write_outputs(&class, &request);
    if (request.csv)
        print_csv(&class);
    else
        print_summary(&class, &request);
    strings_free(&request.marks);
    class_free(&class);
    return sound ? STATUS_OK : STATUS_FAILED;
}
