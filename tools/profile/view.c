#include "profile/view.h"

#include "base/csv.h"
#include "base/encoding.h"
#include "base/files.h"
#include "base/number.h"
#include "base/process.h"
#include "base/table.h"
#include "profile/binutils.h"

char *fitted(const char *words, size_t most) {
    char *const sound = as_utf8(copy_string(words));
    size_t length = 0;
    for (const char *at = sound; *at; length++)
        next_code(&at);
    struct text text = {0};
    const char *at = sound;
    for (size_t i = 0; i < (length > most ? most - 3 : length); i++) {
        const uint32_t code = next_code(&at);
        add_utf8(&text, code < ' ' || (code >= 0x7F && code < 0xA0) ? ' ' : code);
    }
    text_printf(&text, "%s", length > most ? "..." : "");
    free(sound);
    return text_take(&text);
}

static void print_functions(const struct shares *shares) {
    enum { MOST_ROWS = 10 };
    struct table table = {.align = "lrrr", .header_rows = 1};
    table_cell(&table, "function");
    table_cell(&table, "share");
    table_cell(&table, "95%% interval");
    table_cell(&table, "at best");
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
        strings_keep(&table.cells, part.value > 0.95
                                       ? copy_string("over 20x")
                                       : format_string("%.2fx", 1 / (1 - part.value)));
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

static char *source_text(const struct source_line *line) {
    char *const text = read_text(line->file, NULL);
    struct strings lines = split_lines(text ? text : "");
    char *const found =
        copy_string((size_t)line->number <= lines.count ? trim(lines.items[line->number - 1]) : "");
    strings_free(&lines);
    free(text);
    return found;
}

static const char *why_no_lines(const struct profile *profile) {
    char *const tool = find_program("addr2line");
    const bool installed = tool != NULL;
    free(tool);
    for (size_t i = 0; i < profile->functions.count; i++)
        if (profile->functions.items[i].samples >= 0.01 * profile->samples &&
            !is_library(&profile->functions.items[i]))
            return installed ? "the program was built without -g, or stripped"
                             : "addr2line is not installed; `make setup` installs it";
    return "the time is all in the system's code";
}

static void print_lines(const struct profile *profile, double user_part) {
    enum { MOST_LINES = 5 };
    struct source_lines lines = hottest_lines(profile);
    struct table table = {.align = "lrl", .header_rows = 1};
    table_cell(&table, "line");
    table_cell(&table, "share");
    table_cell(&table, "%s", "");
    for (size_t i = 0; i < lines.count && i < MOST_LINES; i++) {
        const double part = lines.items[i].samples / profile->samples * user_part;
        if (i > 0 && part < 0.01)
            break;
        char *const file = fitted(base_name(lines.items[i].file), 18), *const text = source_text(
                                                                           &lines.items[i]);
        table_cell(&table, "%s:%ld", file, lines.items[i].number);
        table_cell(&table, "%.1f%%", 100 * part);
        strings_keep(&table.cells, fitted(text, 44));
        free(text);
        free(file);
    }
    putchar('\n');
    if (lines.count > 0)
        table_print(&table, stdout);
    else
        print_paragraph(stdout, "", "No source lines, as %s.", why_no_lines(profile));
    strings_free(&table.cells);
    source_lines_free(&lines);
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
               cause_name(share->diagnosis.cause), source_name(share->source));
    }
}
