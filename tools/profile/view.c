#include "profile/view.h"

#include "cli/course.h"
#include "common/csv.h"
#include "common/files.h"
#include "common/number.h"
#include "common/table.h"

#include <inttypes.h>
#include <math.h>

// At most so many characters, and none that could steer a terminal.
static char *fitted(const char *words, size_t most) {
    const char *const valid = as_utf8(words);
    size_t length = 0;
    for (const char *at = valid; *at; length++)
        next_code(&at);
    struct text text = {0};
    const char *at = valid;
    for (size_t i = 0; i < (length > most ? most - 3 : length); i++) {
        const uint32_t code = next_code(&at);
        add_utf8(&text, code < ' ' || (code >= 0x7F && code < 0xA0) ? ' ' : code);
    }
    text_printf(&text, "%s", length > most ? "..." : "");
    return text_take(&text);
}

static void print_functions(const struct shares *shares) {
    enum { MOST_ROWS = 10 };
    struct table table = {.align = "lrrr",
                          .header_rows = 1,
                          .cells = split_lines("function\nshare\n95% interval\nat best")};
    double rest = 0;
    for (size_t i = 0; i < shares->count; i++) {
        const struct interval part = shares->items[i].part;
        if (i >= MOST_ROWS || (i > 0 && part.value < 0.005)) {
            rest += part.value;
            continue;
        }
        strings_keep(&table.cells, fitted(share_name(&shares->items[i]), 44));
        table_cell(&table, "%.1f%%", 100 * part.value);
        table_cell(&table, "%.1f to %.1f", 100 * part.low, 100 * part.high);
        table_cell(&table, "%s",
                   part.value > 0.95 ? "over 20x" : format_string("%.2fx", 1 / (1 - part.value)));
    }
    table_print(&table, stdout);
    if (rest >= 0.0005)
        printf("and %.1f%% in other functions\n", 100 * rest);
    putchar('\n');
    print_paragraph(stdout, "",
                    "\"At best\" is Amdahl's law: the whole program's speedup if that "
                    "function took no time at all. The intervals also allow for the kernel's "
                    "share, which the system knows only roughly.");
}

static const char *source_text(const struct source_line *line) {
    const char *const text = read_text(line->file, NULL);
    const struct strings lines = split_lines(text ? text : "");
    return (size_t)line->number <= lines.count ? trim(lines.items[line->number - 1]) : "";
}

static const char *reason_for_no_lines(const struct profile *profile) {
    for (size_t i = 0; i < profile->symbols.count; i++)
        if (profile->symbols.items[i].samples >= 0.01 * profile->samples &&
            !is_library(&profile->symbols.items[i]))
            return find_program("addr2line")
                       ? "the program was built without -g, or stripped"
                       : "addr2line is not installed; `make setup` installs it";
    return "the time is all in the system's code";
}

static void print_lines(const struct profile *profile, double user_part) {
    enum { MOST_LINES = 5 };
    const struct source_lines lines = hottest_lines(profile);
    struct table table = {
        .align = "lrl", .header_rows = 1, .cells = split_lines("line\nshare\n\n")};
    for (size_t i = 0; i < lines.count && i < MOST_LINES; i++) {
        const double part = lines.items[i].samples / profile->samples * user_part;
        if (i > 0 && part < 0.01)
            break;
        table_cell(&table, "%s:%ld", fitted(base_name(lines.items[i].file), 18),
                   lines.items[i].number);
        table_cell(&table, "%.1f%%", 100 * part);
        strings_keep(&table.cells, fitted(source_text(&lines.items[i]), 44));
    }
    putchar('\n');
    if (lines.count > 0)
        table_print(&table, stdout);
    else
        print_paragraph(stdout, "", "No source lines, as %s.", reason_for_no_lines(profile));
}

void print_where(const struct program *program, const struct profile *profile,
                 const struct shares *shares) {
    print_paragraph(stdout, "", "Shares of %s s of CPU time, from %.0f samples by the clock:",
                    format_number(program->user_seconds + program->kernel_seconds, 3).text,
                    profile->samples);
    putchar('\n');
    print_functions(shares);
    print_lines(profile, shares->user_part);
}

// The first cell of a row in the manual's table of cures; NULL when there is nothing to look up.
static const char *finding_of(const struct share *share) {
    const struct evidence *const evidence = &share->evidence;
    const enum bound bound = share->diagnosis.bound;
    if (bound != BOUND_UNKNOWN)
        return bound == BOUND_MEMORY && evidence->strided ? "memory, in long strides"
                                                          : bound_name(bound);
    return evidence->atomics       ? "atomic instructions"
           : evidence->may_contend ? "threads that write"
           : evidence->reloads     ? "loads of what was stored"
                                   : NULL;
}

// A row of that table is `| FINDING | NN, NN |`. A handout may lack some of its labs.
static void print_cure(const struct share *share) {
    const char *const finding = finding_of(share);
    const char *const page = read_text(format_string("%s/docs/own-code.md", course_root()), NULL);
    const char *const row =
        finding && page ? after(page, format_string("\n| %s |", finding)) : NULL;
    const struct strings words = split_words(row ? copy_span(row, strcspn(row, "|\n")) : "");
    struct strings found = {0};
    for (size_t i = 0; i < words.count; i++) {
        struct lab_folder lab;
        if (course_find(copy_span(words.items[i], strcspn(words.items[i], ",")), &lab))
            strings_keep(&found, format_string("labs/%s", lab.name));
    }
    if (found.count > 0)
        print_wrapped(stdout,
                      share->diagnosis.bound == BOUND_UNKNOWN ? "  see       " : "  cure      ",
                      strings_join(&found, ", "));
}

#define FIGURE(value) format_number(value, (value) < 1 ? 2 : 3).text

static void print_evidence(const struct share *share) {
    const struct evidence *const evidence = &share->evidence;
    if (isfinite(evidence->instructions))
        print_paragraph(stdout, evidence->is_loop ? "  hot loop  " : "  hot code  ",
                        "0x%" PRIx64 " to 0x%" PRIx64 ", with %.0f%% of the function's samples",
                        share->first, share->last, 100 * evidence->part);
    if (isfinite(evidence->model_cycles))
        print_paragraph(stdout, "  model     ",
                        "%s cycles for its %.0f instructions, or %s if none waited for another, "
                        "when every load hits L1 (llvm-mca)",
                        FIGURE(evidence->model_cycles), evidence->instructions,
                        FIGURE(evidence->model_throughput));
    if (evidence->straight && evidence->accesses > 0)
        print_paragraph(stdout, "  memory    ",
                        "%.0f%% of its samples follow a load or a store, as %.0f%% of its "
                        "instructions do",
                        100 * evidence->after_accesses, 100 * evidence->accesses);
    if (evidence->span > 0)
        print_paragraph(stdout, "  data      ",
                        "spread over at least %s of pages, going by the samples' addresses",
                        format_bytes(evidence->span).text);
    if (evidence->kernel_ratio >= 0.1)
        print_paragraph(stdout, "  kernel    ",
                        "%s times the function's own time, between its samples",
                        FIGURE(evidence->kernel_ratio));
    if (evidence->after_system_calls >= 0.1)
        print_paragraph(stdout, "  calls     ", "%.0f%% of its samples follow a system call",
                        100 * evidence->after_system_calls);
    if (share->caller)
        print_paragraph(stdout, "  caller    ",
                        "mostly %s. You cannot change a library, but you can call it less",
                        fitted(share->caller->name, 60));
    if (evidence->unoptimised)
        print_paragraph(stdout, "  note      ",
                        "it keeps its variables in memory, as if built without -O2");
    if (share->diagnosis.bound == BOUND_UNKNOWN && isfinite(evidence->instructions) &&
        !is_library(share->symbol))
        print_paragraph(stdout, "  next      ",
                        "`perf annotate` shows which instructions wait, and `tools/lab measure` "
                        "counts a function's misses and mispredicts");
}

void print_bounds(const struct program *program, const struct shares *shares) {
    for (const struct share *share = shares->items; share < shares->items + shares->count;
         share++) {
        if (!share->examined)
            continue;
        printf("\n%s: %s\n", fitted(share_name(share), 60), bound_name(share->diagnosis.bound));
        print_wrapped(stdout, "  ", share->diagnosis.reason);
        if (share->symbol)
            print_evidence(share);
        else
            print_paragraph(stdout, "  kernel    ",
                            "%s s, with %ld page faults (system); `strace -c` counts the calls",
                            FIGURE(program->kernel_seconds), program->page_faults);
        print_cure(share);
    }
}

// A long command goes on over several lines, as a shell allows.
void print_commands(const struct program *program) {
    if (program->commands.count > 0)
        puts("\nThe commands behind this, less the flags that keep their files out of your way:");
    for (size_t i = 0; i < program->commands.count; i++) {
        size_t column = 1;
        putchar(' ');
        for (const char *word = program->commands.items[i]; *word; word += *word == ' ') {
            const size_t length = *word == '\'' ? strlen(word) : strcspn(word, " ");
            if (column > 5 && column + length + 3 > PAGE_WIDTH)
                column = (size_t)printf(" \\\n     ") - 3;
            column += (size_t)printf(" %.*s", (int)length, word);
            word += length;
        }
        putchar('\n');
    }
}

void print_shares_csv(const struct shares *shares) {
    puts("function,share,low,high,bound,source");
    for (const struct share *share = shares->items; share < shares->items + shares->count;
         share++) {
        if (share->part.value < 0.0001)
            break;
        write_cell(share_name(share), ',', stdout);
        printf(",%s,%s,%s,%s,%s\n", format_number(share->part.value, 4).text,
               format_number(share->part.low, 4).text, format_number(share->part.high, 4).text,
               bound_name(share->diagnosis.bound), source_name(share->source));
    }
}
