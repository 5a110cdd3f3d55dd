// Reads a command line. One table of flags parses it, prints its --help, and names what may be
// typed after a wrong call. tools/completion.sh takes its choices from that help.
//
//     bool csv = false;
//     const char *cpu = NULL;
//     const struct flag flags[] = {{"--cpu", "NAME", "model this CPU", .value = &cpu},
//                                  {"--csv", NULL, "print CSV", .given = &csv},
//                                  {0}};
//     const struct arguments typed = parse_arguments(arguments, &(struct syntax){...});
#ifndef FLAGS_H
#define FLAGS_H

#include "common/common.h"

// A flag's value is the next argument, or follows an equals sign.
struct flag {
    const char *name;        // NULL ends a table.
    const char *placeholder; // Such as "FILE", or the choices as "on|off". NULL if it has no value.
    const char *about;       // NULL keeps the flag out of the help.
    // Each of these that is not NULL is filled when the flag is given.
    bool *given;
    const char **value;     // The last one given; "" for a flag that has none.
    struct strings *values; // All of them, for a flag that may be repeated.
};

struct syntax {
    const char *command; // Such as "tools/lab predict".
    const char *words;   // What it takes besides flags, such as "NN|FILE"; NULL for nothing.
    size_t most_words;
    const char *rest;      // What may follow `--`, such as "CFLAGS"; NULL for nothing.
    bool word_starts_rest; // The `--` may be left out, as before a program to run.
    const char *about;
    const struct flag *flags; // May be NULL.
    void (*more_help)(void);  // If not NULL, it prints after the flags.
    const char *example;      // What follows the command in the help's last line.
};

struct arguments {
    struct strings words;
    const char *word;  // The first of those; NULL if there is none.
    char *const *rest; // Those after `--`, ending with NULL. NULL if there is no `--`.
};

// `arguments` ends with NULL, as argv does. Ends the program after --help or a wrong call.
struct arguments parse_arguments(char *const *arguments, const struct syntax *syntax);

#endif
