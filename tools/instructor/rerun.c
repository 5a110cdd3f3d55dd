// tools/lab rerun: builds and checks the class's code against this course's own labs, in a sandbox.
#include "base/table.h"
#include "cli/commands/commands.h"
#include "instructor/grade/gather.h"
#include "instructor/grade/ranking.h"
#include "instructor/grade/rerunning.h"

static const char help[] =
    "usage: tools/lab rerun DIR [--labs NN,NN] [--roster FILE] [--again] [--csv]\n"
    "           [--seconds N] [--memory BYTES]\n"
    "\n"
    "Builds each student's exercise.c and challenge.c with this course's own labs,\n"
    "and checks them on this machine, one at a time. They run inside bubblewrap, with\n"
    "no network and nothing to write to; without it, nothing is run. The results go\n"
    "in DIR/rerun.csv, which `tools/lab grade` reads. Keep the machine quiet.\n"
    "\n"
    "  --labs NN,NN    these labs; by default, all that anyone handed in a note for\n"
    "  --roster FILE   who is enrolled; in place of DIR/roster.csv\n"
    "  --again         also run the files that have a result already\n"
    "  --csv           print the rows of rerun.csv, in place of the table\n"
    "  --seconds N     the most that one file may take; 120 by default\n"
    "  --memory BYTES  the most that one process may map; 4G by default\n"
    "\n"
    "example: tools/lab rerun ~/class --labs 20\n";

struct request {
    const char *folder, *labs, *roster;
    size_t seconds, memory;
    bool again, csv, help;
};

static bool take_size(struct flags *flags, const char *flag, const char *example, size_t *size) {
    const char *typed;
    const bool taken = take_value(flags, flag, example, &typed);
    if (taken && !parse_size(typed, size))
        fail(STATUS_USAGE, "%s takes a number such as %s, and not '%s'", flag, example, typed);
    return taken;
}

static struct request parse_request(struct flags flags) {
    struct request request = {.seconds = 120, .memory = (size_t)4 << 30};
    while (*flags.next) {
        if (take_help(&flags))
            request.help = true;
        else if (take_flag(&flags, "--again"))
            request.again = true;
        else if (take_flag(&flags, "--csv"))
            request.csv = true;
        else if (!take_value(&flags, "--labs", "02,03", &request.labs) &&
                 !take_value(&flags, "--roster", "roster.csv", &request.roster) &&
                 !take_size(&flags, "--seconds", "120", &request.seconds) &&
                 !take_size(&flags, "--memory", "4G", &request.memory) &&
                 (request.folder || !take_word(&flags, &request.folder)))
            fail(STATUS_USAGE, "unexpected '%s'; give one folder, and see --help for the flags",
                 *flags.next);
    }
    if (!request.folder && !request.help)
        fail(STATUS_USAGE, "rerun what? Give the folder that holds the class's work");
    return request;
}

enum status run_rerun(char *const *arguments) {
    struct flags flags = {arguments};
    char *const *const words = flags.next;
    if (words[0] && same(words[0], "--inside") && words[1] && words[2] && words[3])
        return run_inside(words[1], words[2], words[3]);
    const struct request request = parse_request(flags);
    if (request.help) {
        fputs(help, stdout);
        return STATUS_OK;
    }
    struct class class = gather_students(request.folder, request.roster, false);
    const struct labs labs = gather_labs(&class.students, request.labs, request.folder);
    name_unused(&class.students, &labs, true);
    char *const path = format_string("%s/rerun.csv", class.students.root);
    if (class.students.single && place_of(path, strlen(path)) == PLACE_OUTSIDE)
        fail(STATUS_FAILED,
             "nothing was run, as %s is the student's link to another file; delete it", path);
    struct rerunning work = {
        &class.students,
        sandbox_open(class.students.root, request.roster, request.seconds, request.memory),
        reruns_read(&class.students), .path = path, .again = request.again};
    rerun_labs(&work, &labs);
    sandbox_close(&work.sandbox);
    if (request.csv)
        reruns_write(&work.results, stdout);
    for (size_t i = 0; !request.csv && i < labs.count; i++)
        print_reruns(&work.results, &labs.items[i]);
    if (!request.csv)
        print_paragraph(stdout, "next: ", "%s has the details%s.", work.path,
                        class.students.single ? "" : ". `tools/lab grade` puts them in the marks");
    reruns_free(&work.before);
    reruns_free(&work.results);
    free(work.path);
    free(labs.items);
    class_free(&class);
    return STATUS_OK;
}
