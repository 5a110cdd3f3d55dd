// tools/lab probe: shows the facts of this core, and measures them first if need be.
#include "cli/probe/probe.h"
#include "cli/commands/commands.h"
#include "common/machine.h"
#include "common/number.h"
#include "common/table.h"

#include <math.h>

static const char *const meanings[FACT_COUNT] = {
    [FACT_WIDTH] = "instructions a cycle",
    [FACT_ADDS_PER_CYCLE] = "64-bit integers",
    [FACT_MULTIPLIES_PER_CYCLE] = "64-bit integers",
    [FACT_MULTIPLY_LATENCY] = "cycles",
    [FACT_LOADS_PER_CYCLE] = "8 bytes each",
    [FACT_WINDOW] = "instructions in flight",
    [FACT_MISPREDICT_CYCLES] = "lost to a wrong guess",
    [FACT_LINE_BYTES] = "a line of the L1",
    [FACT_L1_BYTES] = "the L1 data cache",
    [FACT_L1_WAYS] = "lines in one set",
    [FACT_L1_LATENCY] = "cycles",
    [FACT_L2_BYTES] = "the L2 cache",
    [FACT_L2_LATENCY] = "cycles",
    [FACT_MEMORY_LATENCY] = "cycles",
    [FACT_PAGE_BYTES] = "a page",
    [FACT_TLB_ENTRIES] = "pages in the first TLB",
};

static struct digits shown(enum fact fact, double value) {
    if (ends_with(fact_name(fact), "_bytes") && isfinite(value))
        return format_bytes(value);
    return format_number(value, value == floor(value) ? 1 : 3);
}

static void print_table(const struct facts *facts) {
    struct table table = {.align = "lrrrl", .header_rows = 1};
    static const char *const headings[] = {"fact", "value", "low", "high", ""};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_cell(&table, "%s", headings[i]);
    struct strings from[SOURCE_COUNT] = {0};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct interval figure = facts->of[fact];
        if (isnan(figure.value))
            continue;
        table_cell(&table, "%s", fact_name(fact));
        table_cell(&table, "%s", shown(fact, figure.value).text);
        table_cell(&table, "%s", shown(fact, figure.low).text);
        table_cell(&table, "%s", shown(fact, figure.high).text);
        table_cell(&table, "%s", meanings[fact]);
        strings_add(&from[facts->source[fact]], fact_name(fact));
    }
    table_print(&table, stdout);
    putchar('\n');
    for (enum source source = 0; source < SOURCE_COUNT; source++)
        if (from[source].count > 0)
            print_wrapped(stdout, format_string("%-12s", source_name(source)),
                          strings_join(&from[source], ", "));
}

static void print_remarks(const struct probe *probe) {
    fflush(stdout);
    if (!probe->measured && facts_stand_in())
        print_paragraph(stderr, "note: ", "these are read from %s, which LAB_FACTS names.",
                        facts_stand_in());
    else if (!probe->measured)
        print_paragraph(stderr, "note: ",
                        "these were kept from an earlier probe of this machine; "
                        "`tools/lab probe --again` measures anew.");
    if (emulator_name())
        print_paragraph(stderr, "warning: ",
                        "this runs under %s, so the figures are emulated and describe no CPU.",
                        emulator_name());
    struct strings missing = {0};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (isnan(probe->facts.of[fact].value))
            strings_add(&missing, fact_name(fact));
    if (facts_any_shared(&probe->facts) && !facts_stand_in())
        print_paragraph(stderr, "disturbed: ",
                        "the core was shared throughout the timing of the facts that are listed "
                        "as `shared`, so go by their intervals. Close other programs, or wait for "
                        "a quieter moment, and run `tools/lab probe` again.");
    if (missing.count > 0)
        print_paragraph(stderr, "note: ", "not found, and so left out: %s.",
                        strings_join(&missing, ", "));
}

enum status run_probe(char *const *arguments) {
    bool csv = false, again = false;
    const struct flag flags[] = {
        {"--csv", NULL, "print fact,value,low,high,source", .given = &csv},
        {"--again", NULL, "measure even if facts are kept", .given = &again},
        {0}};
    const struct syntax syntax = {
        .command = "tools/lab probe",
        .about =
            "Measures this core from the clock alone, within 10 s: its units, window, caches and "
            "TLB. The facts are kept until the machine changes. See docs/probe.md.",
        .flags = flags};
    parse_arguments(arguments, &syntax);
    const struct probe probe = probe_core(again);
    if (csv)
        fputs(facts_csv(&probe.facts), stdout);
    else
        print_table(&probe.facts);
    print_remarks(&probe);
    return STATUS_OK;
}
