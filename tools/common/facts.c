#include "common/facts.h"

#include "common/csv.h"
#include "common/files.h"
#include "common/machine.h"
#include "common/number.h"

#include <math.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *fact_name(enum fact fact) {
    static const char *const names[FACT_COUNT] = {
        [FACT_WIDTH] = "width",
        [FACT_ADDS_PER_CYCLE] = "adds_per_cycle",
        [FACT_MULTIPLIES_PER_CYCLE] = "multiplies_per_cycle",
        [FACT_MULTIPLY_LATENCY] = "multiply_latency",
        [FACT_LOADS_PER_CYCLE] = "loads_per_cycle",
        [FACT_WINDOW] = "window",
        [FACT_MISPREDICT_CYCLES] = "mispredict_cycles",
        [FACT_LINE_BYTES] = "line_bytes",
        [FACT_L1_BYTES] = "l1_bytes",
        [FACT_L1_WAYS] = "l1_ways",
        [FACT_L1_LATENCY] = "l1_latency",
        [FACT_L2_BYTES] = "l2_bytes",
        [FACT_L2_LATENCY] = "l2_latency",
        [FACT_MEMORY_LATENCY] = "memory_latency",
        [FACT_PAGE_BYTES] = "page_bytes",
        [FACT_TLB_ENTRIES] = "tlb_entries",
    };
    return names[fact];
}

enum fact fact_named(const char *name) {
    enum fact fact = 0;
    while (fact < FACT_COUNT && !same(name, fact_name(fact)))
        fact++;
    return fact;
}

struct facts facts_none(void) {
    struct facts facts;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        facts.of[fact] = exactly(NAN);
        facts.source[fact] = SOURCE_CALIBRATED;
    }
    return facts;
}

bool facts_any(const struct facts *facts) {
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (isfinite(facts->of[fact].value))
            return true;
    return false;
}

bool facts_any_shared(const struct facts *facts) {
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (isfinite(facts->of[fact].value) && facts->source[fact] == SOURCE_SHARED)
            return true;
    return false;
}

// A cloud gives several generations of CPU one name, such as "AMD EPYC", so the numbers count too.
static char *describe_machine(void) {
    static const char *const fields[] = {"\ncpu family", "\nmodel\t", "\nstepping",
                                         "\nCPU implementer", "\nCPU part"};
    struct utsname system = {0};
    uname(&system);
    char *const name = machine_cpu_name(), *const info = system_text("/proc/cpuinfo");
    struct text text = {0};
    text_printf(&text, "%s %s %ld %s", system.machine, name, sysconf(_SC_PAGESIZE),
                emulator_name() ? emulator_name() : "");
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *const value = after(info, fields[i]);
        if (value)
            text_add(&text, value, strcspn(value, "\n"));
    }
    return text_take(&text);
}

char *facts_path(const char *bin_folder) {
    char *const machine = describe_machine();
    uint32_t checksum = 2166136261U; // FNV-1a.
    for (const char *at = machine; *at; at++)
        checksum = (checksum ^ (unsigned char)*at) * 16777619U;
    return format_string("%s/.facts-%08x.csv", bin_folder, (unsigned)checksum);
}

const char *facts_stand_in(void) {
    const char *const path = getenv("LAB_FACTS");
    return path && *path ? path : NULL;
}

struct facts facts_load(const char *bin_folder) {
    const char *const path = facts_stand_in() ? facts_stand_in() : facts_path(bin_folder);
    const char *error = NULL;
    const char *const csv = read_text(path, &error);
    struct facts facts;
    if (csv && facts_read_csv(csv, &facts, &error))
        return facts;
    if (facts_stand_in())
        fail(STATUS_USAGE,
             "cannot read %s, which LAB_FACTS names: %s; `tools/lab probe --csv` writes such a "
             "file once LAB_FACTS is unset",
             path, error);
    return facts_none(); // A damaged file under bin/ is as good as none: the next probe replaces
                         // it.
}

char *facts_csv(const struct facts *facts) {
    struct text csv = {0};
    text_printf(&csv, "fact,value,low,high,source\n");
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct interval figure = facts->of[fact];
        const int digits = figure.value == floor(figure.value) ? 1 : 3;
        if (isfinite(figure.value))
            text_printf(&csv, "%s,%s,%s,%s,%s\n", fact_name(fact),
                        format_number(figure.value, digits).text,
                        format_number(figure.low, figure.low == floor(figure.low) ? 1 : 3).text,
                        format_number(figure.high, figure.high == floor(figure.high) ? 1 : 3).text,
                        source_name(facts->source[fact]));
    }
    return text_take(&csv);
}

enum { NAME, VALUE, LOW, HIGH, SOURCE, COLUMNS };

// Without its outer spaces, and in lower case.
static char *plain_cell(const struct strings *row, size_t column) {
    char *const cell = trim(copy_string(cell_of(row, column)));
    for (char *at = cell; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return cell;
}

static bool is_header(const struct strings *row) {
    return same(plain_cell(row, NAME), "fact") && same(plain_cell(row, VALUE), "value");
}

// An empty cell is NAN. Where semicolons divide the cells, a comma is the decimal mark.
static bool read_number(char *cell, double *number) {
    char *end = strchr(cell, ',');
    if (end)
        *end = '.';
    *number = *cell ? strtod(cell, &end) : NAN;
    return !*cell || (!*end && isfinite(*number) && *number > 0);
}

static bool read_row(const struct strings *row, size_t line, struct facts *facts,
                     const char **error) {
    char *cells[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        cells[i] = plain_cell(row, i);
    if (!*cells[NAME] && !*cells[VALUE])
        return true;
    const enum fact fact = fact_named(cells[NAME]);
    const enum source source = *cells[SOURCE] ? source_named(cells[SOURCE]) : SOURCE_CALIBRATED;
    struct interval figure;
    if (fact == FACT_COUNT)
        return set_error(error, "line %zu: no fact is called '%s'", line, cells[NAME]);
    if (isfinite(facts->of[fact].value))
        return set_error(error, "line %zu: %s is given twice", line, cells[NAME]);
    if (!*cells[VALUE] || !read_number(cells[VALUE], &figure.value) ||
        !read_number(cells[LOW], &figure.low) || !read_number(cells[HIGH], &figure.high))
        return set_error(error, "line %zu: %s needs numbers above 0", line, cells[NAME]);
    if (source == SOURCE_COUNT)
        return set_error(error, "line %zu: no source is called '%s'", line, cells[SOURCE]);
    facts->of[fact] = figure;
    facts->source[fact] = source;
    return true;
}

bool facts_read_csv(const char *csv, struct facts *facts, const char **error) {
    *facts = facts_none();
    const struct sheet sheet = sheet_find_header(csv, is_header);
    for (size_t i = sheet.header + 1; i < sheet.count; i++)
        if (!read_row(&sheet.items[i], i + 1, facts, error))
            return false;
    return sheet.count > 0 || set_error(error, "it does not start with fact,value,low,high,source");
}
