#include "cli/probe/probe.h"

#include "cli/course.h"
#include "cli/probe/deduce.h"
#include "cli/probe/survey.h"
#include "common/files.h"
#include "common/machine.h"
#include "common/message.h"
#include "common/process.h"
#include "common/temporary.h"

#include <math.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *bin_folder(void) {
    return format_string("%s/bin", course_root());
}

static struct facts system_facts(void) {
    struct facts reported = facts_none();
    const struct cache l1 = machine_cache(1);
    const double sizes[FACT_COUNT] = {[FACT_LINE_BYTES] = l1.line,
                                      [FACT_L1_BYTES] = l1.bytes,
                                      [FACT_L1_WAYS] = l1.ways,
                                      [FACT_L2_BYTES] = machine_cache(2).bytes,
                                      [FACT_PAGE_BYTES] = (double)sysconf(_SC_PAGESIZE)};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        if (sizes[fact] > 0) {
            reported.of[fact] = (struct interval){sizes[fact], sizes[fact], sizes[fact]};
            reported.source[fact] = SOURCE_SYSTEM;
        }
    }
    return reported;
}

static struct facts measure_here(enum survey_scope scope) {
    const struct facts reported = system_facts();
    mkdir(bin_folder(), 0777);
    const struct curves curves = survey_core(scope, bin_folder());
    struct facts timed = deduce_facts(&curves);
    for (enum fact fact = 0; fact < FACT_COUNT && emulator_name(); fact++)
        timed.source[fact] = SOURCE_EMULATED;
    return better_facts(&reported, &timed);
}

static void transfer_facts(struct message *message, struct facts *facts) {
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        transfer_record(message, fact_name(fact));
        transfer_real(message, &facts->of[fact].value);
        transfer_real(message, &facts->of[fact].low);
        transfer_real(message, &facts->of[fact].high);
        facts->source[fact] =
            (enum source)transfer_whole(message, facts->source[fact], SOURCE_COUNT - 1);
    }
    transfer_end(message);
}

// A child does the work, so that this process is not left pinned, with 350 MiB mapped.
static struct facts measure(enum survey_scope scope) {
    FILE *const file = temporary_file();
    struct facts facts = facts_none();
    struct message message = {0};
    const pid_t child = fork_child(SIGKILL);
    if (child == 0) {
        facts = measure_here(scope);
        transfer_facts(&message, &facts);
        _exit(fputs(message.written.chars, file) == EOF || fflush(file) != 0);
    }
    wait_child(child, INFINITY, NULL);
    message.unread = read_and_close(file);
    transfer_facts(&message, &facts);
    if (message.broken)
        fail(STATUS_FAILED,
             "the probe was stopped before it ended; it needs 350 MiB of memory, and 1 KiB in %s",
             temporary_folder());
    return facts;
}

// Those of LAB_FACTS, or the kept ones, or none. Any fact may be absent.
static struct facts kept_facts(void) {
    return facts_load(bin_folder());
}

// Adds what is better in the kept facts to these, and keeps the result.
static struct facts keep(struct facts facts) {
    const char *const path = facts_path(bin_folder()), *const old = read_text(path, NULL);
    struct facts older;
    if (old && facts_read_csv(old, &older, NULL))
        facts = better_facts(&older, &facts);
    const char *const csv = facts_csv(&facts), *error;
    if (!replace_file(path, csv, strlen(csv), &error))
        complain("cannot keep the facts in %s: %s; they will be measured each time", bin_folder(),
                 error);
    return facts;
}

struct probe probe_core(bool again) {
    if (!again) {
        const struct facts kept = kept_facts();
        if (facts_stand_in() || (facts_any(&kept) && !facts_any_shared(&kept)))
            return (struct probe){kept, false};
    }
    complain("measuring this core, which takes 1 to 10 s");
    return (struct probe){keep(measure(SURVEY_ALL)), true};
}

// Shared facts are used as they are for 10 minutes. On a machine that is never quiet, every command
// would otherwise spend 9 s on trying again.
struct facts probed_facts(void) {
    enum { RETRY_SECONDS = 600 };
    struct stat status;
    const bool recent = stat(facts_path(bin_folder()), &status) == 0 &&
                        labs((long)(time(NULL) - status.st_mtime)) < RETRY_SECONDS;
    const struct facts kept = kept_facts();
    return recent && facts_any(&kept) ? kept : probe_core(false).facts;
}

struct facts quick_facts(void) {
    const struct facts kept = kept_facts();
    return facts_stand_in() || facts_any(&kept) ? kept : measure(SURVEY_UNITS);
}
