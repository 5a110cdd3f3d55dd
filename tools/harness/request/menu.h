// The flags that this binary offers, and what the user gave for each.
#ifndef MENU_H
#define MENU_H

#include "base/flags.h"
#include "harness/lab.h"

// A flag that is `passed_on` is given again to the copy of this binary that valgrind runs.
void menu_offer(struct lab_flag flag, bool passed_on);
// Takes the next argument, with its value, if it is on the menu.
bool menu_take(struct flags *flags);
// Changes what a flag was given; NULL takes it back. `value` must last as long as the program.
void menu_set(const char *name, const char *value);
// Adds to a command line the flags that were given and are passed on.
void menu_pass_on(struct strings *command);
// Whether the user gave such a flag a pipe or the like, which cannot be read a second time.
bool menu_names_stream(void);

void menu_print(void);
// Such as "--tile N, --csv". The caller frees it.
char *menu_summary(void);

#endif
