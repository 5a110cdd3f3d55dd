// tools/lab next: the one thing to do now.
#include "cli/arguments.h"
#include "cli/commands/commands.h"
#include "cli/note/progress.h"

static const char help[] = "usage: tools/lab next [NN]\n"
                           "\n"
                           "Says what to do now, in the lab in hand or in lab NN.\n"
                           "\n"
                           "example: tools/lab next\n";

enum status run_next(char *const *arguments) {
    struct flags flags = {arguments};
    const char *typed;
    if (!read_arguments(flags, help, &typed, NULL))
        return STATUS_OK;
    const struct lab_folder lab = typed ? named_lab(typed) : (struct lab_folder){0};
    print_next_step(typed ? &lab : NULL);
    return STATUS_OK;
}
