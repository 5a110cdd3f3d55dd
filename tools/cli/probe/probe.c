#include "cli/probe/probe.h"

#include "cli/course.h"
#include "cli/probe/deduce.h"
#include "cli/probe/survey.h"
#include "common/emulator.h"
#include "common/files.h"
#include "common/machine.h"
#include "common/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static struct probe measure_here(enum survey_scope scope) {
    struct survey survey = survey_core(scope);
    struct probe probe = {deduce_facts(&survey.curves), true, survey.disturbed};
    if (survey.ways_shared)
        probe.disturbed |= drop_shrunken_l1(&probe.facts, machine_cache(1).bytes);
    for (enum fact fact = 0; fact < FACT_COUNT && emulator_name(); fact++)
        probe.facts.source[fact] = SOURCE_EMULATED;
    const double page = (double)sysconf(_SC_PAGESIZE);
    probe.facts.of[FACT_PAGE_BYTES] = (struct interval){page, page, page};
    probe.facts.source[FACT_PAGE_BYTES] = SOURCE_SYSTEM;
    return probe;
}

// A child does the work, so that this process keeps its CPUs and its size.
static struct probe measure(enum survey_scope scope) {
    int ends[2];
    fflush(NULL);
    const pid_t parent = getpid(), child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail(STATUS_FAILED, "cannot start the probe: %s; close other programs", strerror(errno));
    struct probe probe;
    if (child == 0) {
        die_with_parent(parent);
        probe = measure_here(scope);
        _exit(write(ends[1], &probe, sizeof probe) != sizeof probe);
    }
    close(ends[1]);
    const bool whole = read(ends[0], &probe, sizeof probe) == sizeof probe;
    close(ends[0]);
    waitpid(child, NULL, 0);
    if (!whole)
        fail(STATUS_FAILED, "the probe was stopped before it ended; it needs 350 MiB of memory");
    return probe;
}

static char *bin_folder(void) {
    return format_string("%s/bin", course_root());
}

// This file stands beside the facts of a disturbed probe. They are true, but some are missing.
static char *disturbed_marker(void) {
    char *const bin = bin_folder(), *const kept = facts_path(bin);
    char *const marker = format_string("%s.disturbed", kept);
    free(kept);
    free(bin);
    return marker;
}

// Seconds since a disturbed probe was kept; negative when there is no such probe.
static double disturbed_age(void) {
    char *const marker = disturbed_marker();
    struct stat status;
    const bool marked = !facts_stand_in() && stat(marker, &status) == 0;
    free(marker);
    return marked ? (double)labs((long)(time(NULL) - status.st_mtime)) : -1;
}

struct facts kept_facts(void) {
    char *const bin = bin_folder();
    const struct facts facts = facts_load(bin);
    free(bin);
    return facts;
}

static void keep(const struct probe *probe) {
    char *const bin = bin_folder(), *const path = facts_path(bin),
                *const marker = disturbed_marker(), *const csv = facts_csv(&probe->facts);
    const char *why = "";
    // A disturbed probe never replaces a quiet one.
    if (!(probe->disturbed && file_exists(path) && !file_exists(marker))) {
        mkdir(bin, 0777);
        if ((probe->disturbed && !replace_file(marker, "", 0, &why)) ||
            !replace_file(path, csv, strlen(csv), &why))
            complain("cannot keep the facts in %s: %s; they will be measured each time", bin, why);
        else if (!probe->disturbed)
            unlink(marker);
    }
    free(csv);
    free(marker);
    free(path);
    free(bin);
}

struct probe probe_core(enum probe_age age) {
    if (age == PROBE_ANY_AGE && disturbed_age() < 0) {
        const struct probe kept = {.facts = kept_facts()};
        if (facts_stand_in() || facts_any(&kept.facts))
            return kept;
    }
    complain("measuring this core, which takes 1 to 10 s");
    const struct probe probe = measure(SURVEY_ALL);
    keep(&probe);
    return probe;
}

// On a machine that is never quiet, commands would otherwise each spend 9 s on trying again.
struct facts probed_facts(void) {
    const double age = disturbed_age(), patience = 600;
    return age >= 0 && age < patience ? kept_facts() : probe_core(PROBE_ANY_AGE).facts;
}

struct facts quick_facts(void) {
    const struct facts kept = kept_facts();
    return facts_stand_in() || facts_any(&kept) ? kept : measure(SURVEY_UNITS).facts;
}
