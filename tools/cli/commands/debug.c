// tools/lab debug: runs a student's code under sanitizers, and shows a fault at its own line.
#include "base/files.h"
#include "base/process.h"
#include "base/table.h"
#include "cli/arguments.h"
#include "cli/commands/commands.h"
#include "cli/note/progress.h"

#include <unistd.h>

static const char help[] =
    "usage: tools/lab debug [NN] [--challenge] [--gdb]\n"
    "\n"
    "Calls `yours` at each size that a check uses, and times nothing. It is built\n"
    "with sanitizers, which stop at the first stray access or undefined operation.\n"
    "You then see its file and line, and with gdb installed, your variables.\n"
    "Whatever your code prints is shown.\n"
    "\n"
    "  --challenge  debug challenge.c, and not exercise.c\n"
    "  --gdb        start gdb, and stop at the first line of `yours`\n"
    "\n"
    "example: tools/lab debug 03\n";

#define GDB_REMEDY "gdb is not installed (Debian: sudo apt-get install gdb)"

// A command line that runs the debug build. `prefix` has an argument on each line.
static struct strings with_binary(const char *prefix, const struct lab_folder *lab,
                                  const char *student) {
    struct strings command = split_lines(prefix);
    strings_keep(&command, format_string("bin/%s-debug", lab->number));
    strings_add(&command, "--debug");
    if (student) {
        strings_add(&command, "--student");
        strings_add(&command, student);
    }
    strings_keep(&command, NULL);
    return command;
}

// `place` is FILE:LINE.
static void print_source_line(const char *place) {
    char *const path = copy_span(place, strcspn(place, ":")), *const text = read_text(path, NULL);
    struct strings lines = split_lines(text ? text : "");
    const size_t number = strtoul(place + strlen(path) + (place[strlen(path)] == ':'), NULL, 10);
    if (number >= 1 && number <= lines.count)
        printf("%5zu | %s\n", number, skip_spaces(lines.items[number - 1]));
    strings_free(&lines);
    free(text);
    free(path);
}

// gdb's backtrace has a line for each call, `#3  0x1a2b in yours (data=0x3c4d) at FILE:LINE`, with
// its variables indented below. Only the calls in the lab's folder are the student's concern.
static bool print_own_calls(const char *backtrace, const struct lab_folder *lab) {
    char *const folder = format_string(" at labs/%s/", lab->name);
    struct strings lines = split_lines(backtrace);
    enum { MOST_CALLS = 6 }; // A recursion that never ends has thousands.
    size_t shown = 0;
    bool own = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i], *const place = strstr(line, folder);
        if (*line == '#' && (own = place && shown < MOST_CALLS)) {
            const char *const named = after(line, " in ");
            const char *const call = named ? named : skip_spaces(line + strcspn(line, " "));
            printf("\n%s %s, in %.*s\n", shown++ ? "called from" : "The fault is at",
                   place + strlen(" at "), (int)(place - call), call);
            print_source_line(place + strlen(" at "));
        } else if (own && (*line == ' ' || starts_with(line, "n = "))) {
            printf("        %s\n", skip_spaces(line));
        }
    }
    strings_free(&lines);
    free(folder);
    return shown > 0;
}

// A sanitizer knows the line but not the variables, so the same calls are made again under gdb.
static void show_variables(const struct lab_folder *lab, const char *student) {
    struct strings command =
        with_binary("gdb\n-nx\n-batch\n-ex\nset width 0\n-ex\nset print elements 16\n"
                    "-ex\nrun\n-ex\nbacktrace full 40\n--args",
                    lab, student);
    struct finished run = run_program((const char *const *)command.items, "");
    if (!print_own_calls(run.out, lab))
        complain("gdb found no call in your file; `tools/lab debug %s --gdb` lets you look",
                 lab->number);
    finished_free(&run);
    strings_free(&command);
}

static enum status debug(const struct lab_folder *lab, enum task task, bool by_hand,
                         const char *student) {
    char *const gdb = find_program("gdb");
    const bool has_gdb = gdb != NULL;
    free(gdb);
    if (by_hand && !has_gdb)
        fail(STATUS_FAILED, GDB_REMEDY "; without --gdb, a fault's line still shows");
    course_build_debug(lab, task);
    // gdb finds the sources from the root. abort() is what it stops at.
    if (chdir(course_root()) != 0)
        fail(STATUS_FAILED, "cannot enter %s", course_root());
    setenv("ASAN_OPTIONS", "abort_on_error=1:detect_leaks=0:print_legend=0", 1);
    setenv("UBSAN_OPTIONS", "abort_on_error=1", 1);
    struct strings command =
        with_binary(by_hand ? "gdb\n-q\n-ex\nbreak yours\n-ex\nrun\n--args" : "", lab, student);
    const int status = run_attached((const char *const *)command.items);
    strings_free(&command);
    if (by_hand)
        return status == 0 ? STATUS_OK : STATUS_FAILED;
    if (status == 0)
        printf("No fault was found in labs/%s/%s.c.\n", lab->name, task_name(task));
    else if (status > 0)
        print_paragraph(stdout, "next: ",
                        "Print your values with printf, or step through `yours` with `tools/lab "
                        "debug %s%s --gdb`.",
                        lab->number, task == TASK_CHALLENGE ? " --challenge" : "");
    else if (has_gdb)
        show_variables(lab, student);
    else
        complain("the report above has the line. To show your variables too: " GDB_REMEDY);
    return status == 0 ? STATUS_OK : STATUS_FAILED;
}

enum status run_debug(char *const *arguments) {
    struct flags flags = {arguments};
    const char *typed;
    bool challenge = false, by_hand = false;
    if (!read_arguments(flags, help, &typed,
                        (struct toggle[]){{"--challenge", &challenge}, {"--gdb", &by_hand}, {0}}))
        return STATUS_OK;
    const struct lab_folder lab = chosen_lab(typed);
    if (challenge)
        require_challenge(&lab);
    const enum task task = challenge ? TASK_CHALLENGE : TASK_EXERCISE;
    struct run_report description = course_description(&lab, task);
    struct note note = note_of_student(&lab);
    const enum status status =
        debug(&lab, task, by_hand, description.lab.per_student ? note.student : NULL);
    note_free(&note);
    run_report_free(&description);
    return status;
}
