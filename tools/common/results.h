// The one type that carries a number, with its bounds and its source, to every consumer.
#ifndef RESULTS_H
#define RESULTS_H

#include "common/common.h"

enum metric {
    METRIC_NS,
    METRIC_CYCLES,
    METRIC_INSTRUCTIONS,
    METRIC_LOADS,
    METRIC_STORES,
    METRIC_L1D_MISSES,
    METRIC_LLC_MISSES,
    METRIC_BRANCH_MISSES,
    METRIC_PAGE_FAULTS,
    METRIC_CONTEXT_SWITCHES,
    // The model's own figures, which are not per element.
    METRIC_CYCLES_PER_ITERATION,
    METRIC_TOTAL_CYCLES,
    METRIC_IPC,
    METRIC_BLOCK_RTHROUGHPUT,
    // What the CPU calls cache-references and cache-misses, which differs between makers.
    METRIC_CACHE_REFERENCES,
    METRIC_CACHE_MISSES,
    // Rates, so not per element.
    METRIC_GFLOPS,
    METRIC_GB_PER_S,
    METRIC_PERCENT_OF_PEAK,
    METRIC_COUNT
};

enum source {
    SOURCE_COUNTER,
    SOURCE_CLOCK,
    SOURCE_CALIBRATED,
    SOURCE_SIMULATED,
    SOURCE_MODEL,
    SOURCE_EMULATED, // Taken under an emulator, so it says nothing about any CPU.
    SOURCE_SYSTEM,   // Not measured: the operating system reports it.
    SOURCE_SHARED,   // A fact that was timed while the core was shared throughout.
    SOURCE_COUNT
};

// NAN stands for "absent" in every double here.
struct interval {
    double value, low, high;
};

// A figure with no bounds.
struct interval exactly(double value);
// Billions a second, from so many in each element. Absent when `each` is 0.
struct interval rate_of(double each, struct interval ns);

enum { NAME_LIMIT = 64 };

struct result {
    char variant[NAME_LIMIT];
    double size, elements;
    enum metric metric;
    struct interval figure;
    enum source source;
    size_t parameter; // The value of the lab's parameter, for a variant that takes it.
};

struct results {
    struct result *items;
    size_t count, capacity;
};

const char *metric_name(enum metric metric);
// As a table's heading or an axis has it.
const char *metric_label(enum metric metric);
bool metric_is_rate(enum metric metric);
const char *source_name(enum source source);
// METRIC_COUNT and SOURCE_COUNT for a name that is not known.
enum metric metric_named(const char *name);
enum source source_named(const char *name);

// Adds `row` under the name `variant`, unless its value is absent.
void results_add(struct results *results, const char *variant, struct result row);
const struct result *results_find(const struct results *results, const char *variant,
                                  enum metric metric);

#define RESULTS_CSV_HEADER "lab,variant,size,elements,metric,value,low,high,source"
void results_write_csv(const struct results *results, const char *lab, FILE *file);

#endif
