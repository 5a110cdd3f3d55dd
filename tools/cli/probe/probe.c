#include "cli/probe/probe.h"

#include "base/files.h"
#include "base/machine.h"
#include "base/process.h"
#include "cli/course.h"
#include "cli/probe/deduce.h"
#include "cli/probe/survey.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char *bin_folder(void) {
    return format_string("%s/bin", course_root());
}

static struct facts told_facts(void) {
    struct facts told = facts_none();
    const struct cache l1 = machine_cache(1);
    const double sizes[FACT_COUNT] = {[FACT_LINE_BYTES] = l1.line,
                                      [FACT_L1_BYTES] = l1.bytes,
                                      [FACT_L1_WAYS] = l1.ways,
                                      [FACT_L2_BYTES] = machine_cache(2).bytes,
                                      [FACT_PAGE_BYTES] = (double)sysconf(_SC_PAGESIZE)};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        if (sizes[fact] > 0) {
            told.of[fact] = (struct interval){sizes[fact], sizes[fact], sizes[fact]};
            told.source[fact] = SOURCE_SYSTEM;
        }
    }
    return told;
}

static struct facts measure_here(enum survey_scope scope) {
    const struct facts told = told_facts();
    char *const bin = bin_folder();
    mkdir(bin, 0777);
    const struct curves curves = survey_core(scope, bin);
    free(bin);
    struct facts timed = deduce_facts(&curves);
    for (enum fact fact = 0; fact < FACT_COUNT && emulator_name(); fact++)
        timed.source[fact] = SOURCE_EMULATED;
    return better_facts(&told, &timed);
}

// A child does the work, so that this process keeps its CPUs and its size.
static struct facts measure(enum survey_scope scope) {
    int ends[2];
    fflush(NULL);
    const pid_t parent = getpid(), child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail(STATUS_FAILED, "cannot start the probe: %s; close other programs", strerror(errno));
    struct facts facts;
    if (child == 0) {
        end_with_parent(parent, SIGKILL);
        facts = measure_here(scope);
        _exit(write(ends[1], &facts, sizeof facts) != sizeof facts);
    }
    close(ends[1]);
    const bool whole = read(ends[0], &facts, sizeof facts) == sizeof facts;
    close(ends[0]);
    waitpid(child, NULL, 0);
    if (!whole)
        fail(STATUS_FAILED, "the probe was stopped before it ended; it needs 350 MiB of memory");
    return facts;
}

struct facts kept_facts(void) {
    char *const bin = bin_folder();
    const struct facts facts = facts_load(bin);
    free(bin);
    return facts;
}

// Adds what is better in the kept facts to these, and keeps the result.
static struct facts keep(struct facts facts) {
    char *const bin = bin_folder(), *const path = facts_path(bin),
                *const old = read_text(path, NULL);
    struct facts older;
    if (old && facts_read_csv(old, &older, NULL))
        facts = better_facts(&older, &facts);
    char *const csv = facts_csv(&facts);
    const char *why = "";
    if (!replace_file(path, csv, strlen(csv), &why))
        complain("cannot keep the facts in %s: %s; they will be measured each time", bin, why);
    free(csv);
    free(old);
    free(path);
    free(bin);
    return facts;
}

struct probe probe_core(enum probe_age age) {
    if (age == PROBE_ANY_AGE) {
        const struct facts kept = kept_facts();
        if (facts_stand_in() || (facts_any(&kept) && !facts_any_shared(&kept)))
            return (struct probe){kept, false};
    }
    complain("measuring this core, which takes 1 to 10 s");
    return (struct probe){keep(measure(SURVEY_ALL)), true};
}

// On a machine that is never quiet, commands would otherwise each spend 9 s on trying again.
struct facts probed_facts(void) {
    enum { PATIENCE_SECONDS = 600 };
    char *const bin = bin_folder(), *const path = facts_path(bin);
    struct stat status;
    const bool recent =
        stat(path, &status) == 0 && labs((long)(time(NULL) - status.st_mtime)) < PATIENCE_SECONDS;
    free(path);
    free(bin);
    const struct facts kept = kept_facts();
    return recent && facts_any(&kept) ? kept : probe_core(PROBE_ANY_AGE).facts;
}

struct facts quick_facts(void) {
    const struct facts kept = kept_facts();
    return facts_stand_in() || facts_any(&kept) ? kept : measure(SURVEY_UNITS);
}
