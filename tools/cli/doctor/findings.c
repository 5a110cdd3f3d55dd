#include "cli/doctor/findings.h"

#include "base/machine.h"
#include "base/process.h"
#include "base/table.h"

#include <unistd.h>

void print_finding(enum severity severity, const char *topic, char *words) {
    static const char *const marks[] = {
        [FINDING_OK] = "ok", [FINDING_NOTE] = "note", [FINDING_LACK] = "lack"};
    char lead[32];
    snprintf(lead, sizeof lead, "%-6s%-13s", marks[severity], topic);
    print_wrapped(stdout, lead, words);
}

void remedy(const char *command) {
    printf("%19sfix: %s\n", "", command);
}

bool is_installed(const char *program) {
    char *const path = find_program(program);
    free(path);
    return path != NULL;
}

bool is_root(void) {
    char *const status = system_text("/proc/self/status");
    const double user = number_after(status, "\nUid:");
    free(status);
    return isnan(user) ? geteuid() == 0 : user == 0;
}

double paranoia(void) {
    return system_number("/proc/sys/kernel/perf_event_paranoid");
}
