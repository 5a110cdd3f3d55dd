// tools/lab enter: puts counts that were read in a profiler, such as Instruments, in a note.
#include "base/table.h"
#include "cli/commands/commands.h"
#include "cli/note/evidence.h"
#include "cli/note/letters.h"
#include "cli/note/quantity.h"
#include "cli/note/transcript.h"

static const char help[] =
    "usage: tools/lab enter NN --elements N [--event NAME] VARIANT=COUNT...\n"
    "\n"
    "Puts counts that you read in a profiler, such as Instruments, in notes/NN.md.\n"
    "The note marks them as typed in, and no verdict uses them.\n"
    "\n"
    "  --elements N  the elements that each count covers; `bin/NN --apart` prints it\n"
    "  --event NAME  what was counted (default L1D_CACHE_MISS_LD); entering an event\n"
    "                again replaces its counts\n"
    "\n"
    "example: tools/lab enter 05 --elements 262144 random=246k sequential=65\n";

// A German Mac shows twelve thousand as 12.000.
static bool is_grouped(const char *typed) {
    const char *const point = strrchr(typed, '.');
    return point && strlen(point) == 4 && strspn(point + 1, "0123456789") == 3;
}

static double read_count(const char *typed, const char *what) {
    const struct quantity count = read_quantity(typed, "");
    if (count.state != QUANTITY_READ || count.low != count.high || count.low < 0 ||
        fabs(count.low - round(count.low)) > 1e-6 || is_grouped(typed))
        fail(STATUS_USAGE,
             "cannot read '%s' as %s; give a whole number without separators, such as 8192 or 246k",
             typed, what);
    return count.low;
}

static void add_row(struct table *table, const char *pair, double elements,
                    const struct strings *variants, struct strings *seen) {
    const char *const equals = strchr(pair, '=');
    if (!equals)
        fail(STATUS_USAGE, "'%s' is not VARIANT=COUNT; write it as in %s=8192", pair,
             variants->count > 0 ? variants->items[0] : "yours");
    char *const name = copy_span(pair, (size_t)(equals - pair));
    if (!strings_has(variants, name))
        fail(STATUS_USAGE, "no variant '%s'; the variants are %s", name,
             strings_join(variants, ", "));
    if (strings_has(seen, name))
        fail(STATUS_USAGE, "%s has two counts; give one, and another event in another call", name);
    strings_keep(seen, name);
    const double count = read_count(equals + 1, "a count");
    table_cell(table, "%s", name);
    table_cell(table, "%s", format_number(count, 1).text);
    table_cell(table, "%s", format_number(count / elements, 3).text);
}

static void tabulate(const struct lab_folder *lab, const struct strings *pairs, double elements,
                     FILE *file) {
    struct run_report description = course_description(lab, TASK_EXERCISE);
    struct strings variants = {0}, seen = {0};
    for (size_t i = 0; i < description.lab.variants.count; i++)
        strings_add(&variants, description.lab.variants.items[i].name);
    struct table table = {.align = "lrr", .header_rows = 1};
    table_cell(&table, "variant");
    table_cell(&table, "count");
    table_cell(&table, "per element");
    for (size_t i = 0; i < pairs->count; i++)
        add_row(&table, pairs->items[i], elements, &variants, &seen);
    table_print(&table, file);
    fprintf(file, "\n");
    print_paragraph(file, "Source: ",
                    "typed in from a profiler, for %.0f elements. The course's tools did not "
                    "measure these counts, and no verdict uses them.",
                    elements);
    strings_free(&seen);
    strings_free(&variants);
    run_report_free(&description);
}

enum status run_enter(char *const *arguments) {
    struct flags flags = {arguments};
    const char *typed = NULL, *elements = NULL, *event = "L1D_CACHE_MISS_LD", *word;
    struct strings pairs = {0};
    while (*flags.next) {
        if (take_help(&flags)) {
            fputs(help, stdout);
            strings_free(&pairs);
            return STATUS_OK;
        }
        if (take_value(&flags, "--elements", "262144", &elements) ||
            take_value(&flags, "--event", "L1D_CACHE_MISS_ST", &event))
            continue;
        if (!take_word(&flags, &word))
            fail(STATUS_USAGE,
                 "unknown flag '%s'; the flags are --elements N, --event NAME and --help",
                 *flags.next);
        if (typed)
            strings_add(&pairs, word);
        else
            typed = word;
    }
    if (!typed || !elements || pairs.count == 0)
        fail(STATUS_USAGE, "give a lab, --elements N and VARIANT=COUNT; `bin/NN --apart` ends "
                           "with the whole command");
    const struct lab_folder lab = named_lab(typed);
    const double count = read_count(elements, "the number of elements");
    if (count < 1)
        fail(STATUS_USAGE, "--elements is %s; give the number that --apart printed", elements);

    struct transcript transcript;
    transcript_begin(&transcript);
    tabulate(&lab, &pairs, count, transcript.file);
    note_require_predictions(&lab);
    fflush(transcript.file);
    fputs(transcript.text, stdout);
    fflush(stdout);
    char *const name = printable(event), *const title = format_string("%.60s, typed in", name);
    transcript_to_note(&transcript, &lab, title, NULL);
    free(title);
    free(name);
    strings_free(&pairs);
    return STATUS_OK;
}
