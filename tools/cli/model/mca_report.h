// Reads llvm-mca's report on one region.
#ifndef MCA_REPORT_H
#define MCA_REPORT_H

#include "base/stats.h"

struct mca_instruction {
    char *text;
    double latency, rthroughput;
    bool loads;
    struct numbers pressure; // On each port.
};

struct mca_report {
    double iterations, instructions, cycles, uops, dispatch_width, ipc, block_rthroughput;
    struct strings ports;    // The units of one resource are Name.0, Name.1 and so on.
    struct numbers pressure; // Cycles an iteration for which each port is busy.
    struct {
        struct mca_instruction *items;
        size_t count, capacity;
    } code;
};

// The report on each region, from llvm-mca's output. A file without markers is one region.
struct strings mca_split_regions(const char *output);

// False when the text is not a whole report. Free the report either way.
bool mca_report_parse(const char *text, struct mca_report *report);
void mca_report_free(struct mca_report *report);

// The cycles an iteration for which the busiest port has to be busy.
double mca_busiest_port(const struct mca_report *report);

// The lines under `heading`, up to the next gap of two blank lines. The caller frees them.
char *mca_section(const char *text, const char *heading);

#endif
