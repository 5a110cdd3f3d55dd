// tools/lab update: brings a newer handout into a student's copy. tools/update.sh does the work, as
// `make handout` needs it too.
#include "cli/commands/commands.h"
#include "cli/course.h"
#include "common/process.h"

enum status run_update(char *const *arguments) {
    const struct syntax syntax = {
        .command = "tools/lab update",
        .words = "SOURCE",
        .most_words = 1,
        .about = "Brings in the new labs and fixes of a newer handout. SOURCE is its folder or its "
                 "git URL. Your notes, your exercises and every line that you changed are kept. "
                 "Each file that is replaced or removed is first copied to .before-update/.",
        .example = "~/Downloads/handout"};
    const char *const source = parse_arguments(arguments, &syntax).word;
    if (!source)
        fail(STATUS_USAGE, "give one source: the newer handout's folder, or its git URL");
    const char *const script = format_string("%s/tools/update.sh", course_root());
    const int status = run_attached((const char *[]){"bash", script, source, course_root(), NULL});
    return status == STATUS_OK || status == STATUS_USAGE ? (enum status)status : STATUS_FAILED;
}
