// doctor's checks, and the lines in which they report.
#ifndef FINDINGS_H
#define FINDINGS_H

#include "base/base.h"

enum severity { FINDING_OK, FINDING_NOTE, FINDING_LACK };

// Frees `words`.
void print_finding(enum severity severity, const char *topic, char *words);
#define report(finding, topic, ...) print_finding(finding, topic, format_string(__VA_ARGS__))
// On a line of its own, so that it can be copied whole.
void remedy(const char *command);

bool is_installed(const char *program);
bool is_root(void);
// perf_event_paranoid; NAN where the system has none.
double paranoia(void);
#define LOWER_PARANOIA "sudo sysctl kernel.perf_event_paranoid=2"

void check_hardware(void);
void check_system(void);
// These two return whether their way to count cycles works.
bool check_counters(void);
bool check_calibration(void);
void check_noise(void);
void check_programs(bool counted);

#endif
