#include "cli/model/mca_report.h"

#include "base/machine.h"

// llvm-mca sets its tables in columns of this width.
static const size_t column_width = 7;

char *mca_section(const char *text, const char *heading) {
    const char *const found = strstr(text, heading);
    const char *const line_end = found ? strchr(found, '\n') : NULL;
    const char *const start = line_end ? line_end + 1 : "";
    const char *const end = strstr(start, "\n\n\n");
    return copy_span(start, end ? (size_t)(end - start) + 1 : strlen(start));
}

// Each starts with a line such as "[3] Code Region".
struct strings mca_split_regions(const char *output) {
    static const char heading[] = "] Code Region";
    struct strings reports = {0};
    for (const char *at = strstr(output, heading), *next; at; at = next) {
        next = strstr(at + 1, heading);
        const char *end = next ? next : at + strlen(at);
        while (next && end > at && *end != '\n')
            end--;
        strings_keep(&reports, copy_span(at, (size_t)(end - at)));
    }
    if (reports.count == 0 && *output)
        strings_add(&reports, output);
    return reports;
}

static struct strings section_lines(const char *text, const char *heading) {
    char *const section = mca_section(text, heading);
    const struct strings lines = split_lines(section);
    free(section);
    return lines;
}

// [12.1] - Zn3FP45
static void parse_ports(const char *text, struct strings *ports) {
    struct strings lines = section_lines(text, "Resources:");
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i], *const name = after(line, "- ");
        const char *const unit = line + strcspn(line, ".]");
        if (name)
            strings_keep(ports, format_string("%s%.*s", name, (int)strcspn(unit, "]"), unit));
    }
    strings_free(&lines);
}

// A dash is a port that is not used.
static struct numbers parse_pressure(const char *row, size_t ports) {
    struct strings words = split_words(row);
    struct numbers pressure = {0};
    for (size_t i = 0; i < ports && i < words.count; i++)
        numbers_add(&pressure, fmax(strtod(words.items[i], NULL), 0));
    strings_free(&words);
    return pressure;
}

static void parse_code(const char *text, struct mca_report *report) {
    struct strings rows = section_lines(text, "Instruction Info:");
    size_t text_column = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const char *const row = rows.items[i], *const heading = strstr(row, "Instructions:");
        if (text_column == 0 && heading) {
            text_column = (size_t)(heading - row);
        } else if (text_column >= 4 * column_width && strlen(row) > text_column) {
            const struct mca_instruction instruction = {
                .text = copy_string(row + text_column),
                .latency = strtod(row + column_width, NULL),
                .rthroughput = strtod(row + 2 * column_width, NULL),
                .loads = memchr(row + 3 * column_width, '*', column_width) != NULL};
            for (char *tab; (tab = strchr(instruction.text, '\t'));)
                *tab = ' ';
            APPEND(struct mca_instruction, &report->code, instruction);
        }
    }
    strings_free(&rows);
}

bool mca_report_parse(const char *text, struct mca_report *report) {
    *report = (struct mca_report){
        .iterations = number_after(text, "Iterations:"),
        .instructions = number_after(text, "Instructions:"),
        .cycles = number_after(text, "Total Cycles:"),
        .uops = number_after(text, "Total uOps:"),
        .dispatch_width = number_after(text, "Dispatch Width:"),
        .ipc = number_after(text, "IPC:"),
        .block_rthroughput = number_after(text, "Block RThroughput:"),
    };
    parse_ports(text, &report->ports);
    parse_code(text, report);

    const size_t ports = report->ports.count;
    struct strings total = section_lines(text, "Resource pressure per iteration:");
    struct strings each = section_lines(text, "Resource pressure by instruction:");
    report->pressure = parse_pressure(total.count > 1 ? total.items[1] : "", ports);
    bool whole = ports > 0 && report->code.count > 0 && report->pressure.count == ports;
    for (size_t i = 0; i < report->code.count; i++) {
        report->code.items[i].pressure =
            parse_pressure(i + 1 < each.count ? each.items[i + 1] : "", ports);
        whole &= report->code.items[i].pressure.count == ports;
    }
    strings_free(&total);
    strings_free(&each);
    return whole && report->iterations > 0 && report->dispatch_width > 0 &&
           isfinite(report->instructions + report->cycles + report->uops + report->ipc +
                    report->block_rthroughput);
}

// An instruction that holds any of four ports for 4 cycles may be sent to the same one every time,
// while the loop waits for a chain. That port then looks full, but only 1 cycle of it is forced.
double mca_busiest_port(const struct mca_report *report) {
    double seen = 0, forced = report->block_rthroughput;
    for (size_t port = 0; port < report->ports.count; port++) {
        double pressure = report->pressure.items[port];
        seen = fmax(seen, pressure);
        for (size_t i = 0; i < report->code.count; i++) {
            const struct mca_instruction *const one = &report->code.items[i];
            pressure -= fmax(one->pressure.items[port] - fmax(one->rthroughput, 1), 0);
        }
        forced = fmax(forced, pressure);
    }
    return fmin(seen, forced);
}

void mca_report_free(struct mca_report *report) {
    for (size_t i = 0; i < report->code.count; i++) {
        free(report->code.items[i].text);
        numbers_free(&report->code.items[i].pressure);
    }
    free(report->code.items);
    strings_free(&report->ports);
    numbers_free(&report->pressure);
}
