// Facts about this core, such as how many multiplies it starts in a cycle. `tools/lab probe`
// measures them and keeps them under bin/, in a file whose name is a checksum of the machine's
// description. So a checkout that moves to another machine finds none, and probes again.
//
//     const struct facts facts = facts_load("bin");
//     const double ways = facts.of[FACT_L1_WAYS].value; // NAN when the probe did not find it.
//
// LAB_FACTS=FILE names a CSV like that of `tools/lab probe --csv`, which then stands in for the
// kept facts. It can describe another machine, or a made-up one.
#ifndef FACTS_H
#define FACTS_H

#include "common/fact_names.h"
#include "common/results.h"

struct facts {
    struct interval of[FACT_COUNT]; // The value of a fact that was not found is NAN.
    enum source source[FACT_COUNT];
};

// As the CSV and the claims spell it: "l1_ways".
const char *fact_name(enum fact fact);
// FACT_COUNT for a name that is not known.
enum fact fact_named(const char *name);

struct facts facts_none(void);
bool facts_any(const struct facts *facts);
bool facts_any_shared(const struct facts *facts);

// Those of LAB_FACTS if it is set; else those kept in `bin_folder` for this machine; else none.
// Ends the program when LAB_FACTS cannot be read. Never probes: cli/probe/probe.h does.
struct facts facts_load(const char *bin_folder);
// The file that LAB_FACTS names, or NULL.
const char *facts_stand_in(void);
// Where this machine's facts are kept.
char *facts_path(const char *bin_folder);

// Columns: fact,value,low,high,source.
char *facts_csv(const struct facts *facts);
// The last three cells of a row may be left out.
bool facts_read_csv(const char *csv, struct facts *facts, const char **error);

#endif
