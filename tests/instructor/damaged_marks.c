// damaged_marks CLASS: however a file of marks is damaged, `grade` ends in good order, and gives no
// total above the lab's points.
#include "../unit/check.h"
#include "cli/commands/commands.h"
#include "common/csv.h"
#include "common/process.h"
#include "instructor/grade/rubric.h"

static void grade_with(char *class, const char *own, const char *marker) {
    const char *const marks = format_string("%s/marks.csv", class);
    CHECK(replace_file(marks, own, strlen(own), NULL));
    CHECK(replace_file(format_string("%s/markers/a.csv", class), marker, strlen(marker), NULL));
    const char *const out = format_string("%s.out", class), *const err =
                                                                format_string("%s.err", class);
    const pid_t child = fork_child(SIGKILL);
    if (child == 0) {
        CHECK(freopen(out, "w", stdout) && freopen(err, "w", stderr));
        exit((int)run_grade((char *[]){class, "--csv", "--regrade", NULL}));
    }
    const int status = wait_child(child, INFINITY, NULL).status;
    const char *const messages = read_text(err, NULL);
    CHECK(status == STATUS_OK || (status == STATUS_FAILED && starts_with(messages, "lab: ")));
    CHECK(!strstr(messages, "Sanitizer") && !strstr(messages, "runtime error"));
    const struct sheet sheet = sheet_parse(read_text(out, NULL), ',');
    CHECK(status != STATUS_OK || sheet.count > 4);
    for (size_t i = 1; i < sheet.count; i++)
        CHECK(points_in(cell_of(&sheet.items[i], 2)) <= 20);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    const char *const own[] = {fixture("marks-format-1.csv"), fixture("marks-format-2.csv")};
    const char *const markers[] = {fixture("marks-Ann-k3x9.csv"), fixture("marker-format-2.csv")};
    for (int i = 0; i < 60; i++) {
        grade_with(arguments[1], mutate(ANY(own)), ANY(markers));
        grade_with(arguments[1], ANY(own), mutate(ANY(markers)));
    }
    return 0;
}
