#include "profile/why.h"

#include "base/number.h"
#include "base/table.h"
#include "cli/course.h"
#include "profile/view.h"

#include <inttypes.h>

// A handout may lack some of these labs.
static void print_cure(const struct share *share) {
    static const char *const cures[CAUSE_COUNT] = {[CAUSE_LATENCY] = "03 02",
                                                   [CAUSE_PORTS] = "15 16",
                                                   [CAUSE_MEMORY] = "07 08 19",
                                                   [CAUSE_SYSTEM] = "25 01"};
    const struct clues *const clues = &share->clues;
    const enum cause cause = share->diagnosis.cause;
    const char *const numbers = cause == CAUSE_MEMORY && clues->strided ? "05 06 13"
                                : cause != CAUSE_UNKNOWN                ? cures[cause]
                                : clues->atomics                        ? "26"
                                : clues->contends                       ? "18 26"
                                : clues->reloads                        ? "17"
                                                                        : NULL;
    struct strings wanted = split_words(numbers ? numbers : ""), found = {0};
    for (size_t i = 0; i < wanted.count; i++) {
        struct lab_folder lab;
        if (course_find(wanted.items[i], &lab))
            strings_keep(&found, format_string("labs/%s", lab.name));
    }
    if (found.count > 0)
        print_wrapped(stdout, cause == CAUSE_UNKNOWN ? "  see       " : "  cure      ",
                      strings_join(&found, ", "));
    strings_free(&found);
    strings_free(&wanted);
}

#define FIGURE(value) format_number(value, (value) < 1 ? 2 : 3).text

static void print_clues(const struct share *share) {
    const struct clues *const clues = &share->clues;
    if (isfinite(clues->instructions))
        print_paragraph(stdout, clues->loops ? "  hot loop  " : "  hot code  ",
                        "0x%" PRIx64 " to 0x%" PRIx64 ", with %.0f%% of the function's samples",
                        share->first, share->last, 100 * clues->part);
    if (isfinite(clues->model_cycles))
        print_paragraph(stdout, "  model     ",
                        "%s cycles for its %.0f instructions, or %s if none waited for another, "
                        "when every load hits L1 (llvm-mca)",
                        FIGURE(clues->model_cycles), clues->instructions,
                        FIGURE(clues->model_throughput));
    if (clues->straight && clues->accesses > 0)
        print_paragraph(stdout, "  memory    ",
                        "%.0f%% of its samples follow a load or a store, as %.0f%% of its "
                        "instructions do",
                        100 * clues->after_accesses, 100 * clues->accesses);
    if (clues->span > 0)
        print_paragraph(stdout, "  data      ",
                        "spread over at least %s of pages, going by the samples' addresses",
                        format_bytes(clues->span).text);
    if (clues->kernel_ratio >= 0.1)
        print_paragraph(stdout, "  kernel    ",
                        "%s times the function's own time, between its samples",
                        FIGURE(clues->kernel_ratio));
    if (clues->after_system_calls >= 0.1)
        print_paragraph(stdout, "  calls     ", "%.0f%% of its samples follow a system call",
                        100 * clues->after_system_calls);
    if (share->caller) {
        char *const name = fitted(share->caller->name, 60);
        print_paragraph(stdout, "  caller    ",
                        "mostly %s. You cannot change a library, but you can call it less", name);
        free(name);
    }
    if (clues->unoptimised)
        print_paragraph(stdout, "  note      ",
                        "it keeps its variables in memory, as if built without -O2");
    if (share->diagnosis.cause == CAUSE_UNKNOWN && isfinite(clues->instructions) &&
        !is_library(share->function))
        print_paragraph(stdout, "  next      ",
                        "`perf annotate` shows which instructions wait, and `tools/lab measure` "
                        "counts a function's misses and mispredicts");
}

void print_why(const struct program *program, const struct shares *shares) {
    for (const struct share *share = shares->items; share < shares->items + shares->count;
         share++) {
        if (!share->examined)
            continue;
        char *const name = fitted(share_name(share), 60);
        printf("\n%s: %s\n", name, cause_name(share->diagnosis.cause));
        free(name);
        print_wrapped(stdout, "  ", share->diagnosis.reason);
        if (share->function)
            print_clues(share);
        else
            print_paragraph(stdout, "  kernel    ",
                            "%s s, with %ld page faults (system); `strace -c` counts the calls",
                            FIGURE(program->kernel_seconds), program->page_faults);
        print_cure(share);
    }
}
