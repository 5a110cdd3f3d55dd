// tools/lab next: the one thing to do now.
#include "cli/commands/commands.h"
#include "cli/note/progress.h"

enum status run_next(char *const *arguments) {
    const struct syntax syntax = {.command = "tools/lab next",
                                  .words = "[NN]",
                                  .most_words = 1,
                                  .about =
                                      "Says what to do now, in your current lab or in lab NN."};
    const char *const typed = parse_arguments(arguments, &syntax).word;
    const struct lab_folder lab = typed ? named_lab(typed) : (struct lab_folder){0};
    print_next_step(typed ? &lab : NULL);
    return STATUS_OK;
}
