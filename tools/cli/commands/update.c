// tools/lab update: brings a newer handout into a student's copy. tools/update.sh does the work, as
// `make handout` needs it too.
#include "base/process.h"
#include "cli/commands/commands.h"
#include "cli/course.h"

static const char help[] =
    "usage: tools/lab update SOURCE\n"
    "\n"
    "Brings in the new labs and fixes of a newer handout. SOURCE is its folder or its\n"
    "git URL. Your notes, your exercises and every line that you changed are kept.\n"
    "Each file that is replaced or removed is first copied to .before-update/.\n"
    "\n"
    "example: tools/lab update ~/Downloads/handout\n";

enum status run_update(char *const *arguments) {
    struct flags flags = {arguments};
    const char *source;
    if (*flags.next && take_help(&flags)) {
        fputs(help, stdout);
        return STATUS_OK;
    }
    if (!*flags.next || !take_word(&flags, &source) || *flags.next)
        fail(STATUS_USAGE, "give one source: the newer handout's folder, or its git URL");
    char *const script = format_string("%s/tools/update.sh", course_root());
    const int status = run_attached((const char *[]){"bash", script, source, course_root(), NULL});
    free(script);
    return status == STATUS_OK || status == STATUS_USAGE ? (enum status)status : STATUS_FAILED;
}
