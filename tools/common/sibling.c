#include "common/sibling.h"

#include "common/facts.h"
#include "common/files.h"
#include "common/machine.h"
#include "common/stats.h"

#include <math.h>
#include <unistd.h>

// A reading is the ratio of two timings that are each good to about 1%. So those of an undisturbed
// core agree within 3%, and within 5% of a level that another process found.
static const double agreement = 1.03, tolerance = 1.05;

bool sibling_may_be_hidden(void) {
#if defined(__x86_64__)
    return machine_is_virtual();
#else
    return false; // The Arm cores that clouds and laptops have run one thread.
#endif
}

// A line of /proc/stat is "cpu3" and then ticks: user, nice, system, idle, iowait, irq, softirq.
struct sibling_ticks sibling_ticks_now(void) {
    enum { IDLE = 3, IOWAIT = 4, FIELDS = 7 };
    const int own = machine_current_cpu();
    char *const listed =
        system_text("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", own);
    const struct cpu_list cpus = cpu_list_parse(listed);
    char *const stat = cpus.count > 1 ? system_text("/proc/stat") : copy_string("");
    struct sibling_ticks ticks = {0, 0};
    for (size_t i = 0; i < cpus.count; i++) {
        char *const label = format_string("\ncpu%d ", cpus.items[i]);
        char *at = cpus.items[i] == own ? NULL : strstr(stat, label);
        for (int field = 0; at && field < FIELDS; field++) {
            const double count = strtod(field == 0 ? at + strlen(label) : at, &at);
            ticks.all += count;
            ticks.busy += field == IDLE || field == IOWAIT ? 0 : count;
        }
    }
    return ticks;
}

double sibling_busy_since(struct sibling_ticks before) {
    const struct sibling_ticks now = sibling_ticks_now();
    return now.all > before.all ? (now.busy - before.busy) / (now.all - before.all) : NAN;
}

double steady_level(const double *readings, size_t count, double sibling_busy) {
    if (sibling_busy > 0.5)
        return NAN;
    // Not the very fastest, whose cycle may have been timed a little long.
    const double fastest = quantile(readings, count, 0.02);
    struct numbers agreeing = {0};
    for (size_t i = 0; i < count; i++)
        if (readings[i] <= fastest * agreement)
            numbers_add(&agreeing, readings[i]);
    enum { FEWEST = 8 };
    return agreeing.count >= FEWEST && 4 * agreeing.count >= count
               ? quantile(agreeing.items, agreeing.count, 0.5)
               : NAN;
}

bool at_level(double reading, double level) {
    return reading <= level * tolerance && reading >= level / tolerance;
}

// The gauge spends half of its time waiting for divides, which no sibling slows. So if it is 30%
// slower, code that never waits may be 60% slower. With no level, the threads may have taken turns.
double most_slowdown(double reading, double level) {
    return isnan(level) ? 2 : fmax(2 * reading / level - 1, 1);
}

static char *level_path(const char *bin_folder) {
    char *const facts = facts_path(bin_folder);
    return format_string("%.*s.idle", (int)(strlen(facts) - strlen(".csv")), facts);
}

double idle_level_load(const char *bin_folder) {
    char *const path = level_path(bin_folder), *const text = read_text(path, NULL);
    const double level = text ? strtod(text, NULL) : NAN;
    return level > 0 && isfinite(level) ? level : NAN;
}

void idle_level_keep(const char *bin_folder, double level) {
    const double kept = idle_level_load(bin_folder);
    if (!(level > 0) || level > 0.99 * kept)
        return;
    char *const path = level_path(bin_folder), *const facts = facts_path(bin_folder);
    char *const text = format_string("%.4f\n", level);
    const char *why;
    // What passed for idle until now was a steady sibling, so facts that were probed then are
    // wrong.
    if (replace_file(path, text, strlen(text), &why) && kept > level * tolerance)
        unlink(facts);
}
