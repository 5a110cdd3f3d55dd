// Counts events without hardware counters, by running this binary under valgrind's callgrind.
//
// valgrind translates a program an instruction at a time, and passes each load and store through a
// model of the caches. We start a copy of this binary under it (run/relaunch.c). The copy empties
// the model's L1, makes one call of each variant, and has callgrind dump its totals after each
// call. callgrind.c reads those dumps.
//
// The counts are exact for the model, so they are the same in every run. But the model has no
// prefetcher and a simple branch predictor, so a real core often misses less.
#include "harness/count/simulate.h"

#include "base/files.h"
#include "base/number.h"
#include "base/process.h"
#include "base/temporary.h"
#include "harness/data/workload.h"
#include "harness/report/progress.h"
#include "harness/run/relaunch.h"

#include <sys/resource.h>

static size_t size_in_hand;

static void show_progress(void) {
    progress_show("simulating n = %zu, 50 times slower than real; --no-counts skips it",
                  size_in_hand);
}

// valgrind keeps a tag for every line. Sets that the program could never fill change no count.
static struct cache trimmed(struct cache cache, double bytes_in_use) {
    while (cache.bytes / 2 >= 1.5 * bytes_in_use + 0x1p20 &&
           cache.bytes > 2 * cache.ways * cache.line)
        cache.bytes /= 2;
    return cache;
}

static struct strings valgrind_command(const struct geometry *geometry, size_t n,
                                       enum purpose purpose, FILE *dumps) {
    // Without the first two, the user's ~/.valgrindrc applies, and a kill leaves pipes in /tmp.
    struct strings words =
        split_words("valgrind --command-line-only=yes --vgdb=no --tool=callgrind -q "
                    "--cache-sim=yes --branch-sim=yes --combine-dumps=yes "
                    "--num-transtab-sectors=2 --max-threads=20 --valgrind-stacksize=262144 "
                    "--I1=32768,8,64");
    const struct cache l1 = geometry->l1,
                       last = trimmed(geometry->last, workload_bytes(n) + 2 * l1.bytes);
    strings_keep(&words, format_string("--D1=%.0f,%.0f,%.0f", l1.bytes, l1.ways, l1.line));
    strings_keep(&words, format_string("--LL=%.0f,%.0f,%.0f", last.bytes, last.ways, last.line));
    strings_keep(&words, format_string("--callgrind-out-file=/dev/fd/%d", fileno(dumps)));
    if (purpose == AS_SIMULATED) {
        strings_add(&words, "--toggle-collect=" COUNTED_FUNCTION);
        strings_add(&words, "--dump-after=" COUNTED_FUNCTION);
    }
    return words;
}

static char *explain_failure(const struct finished *run) {
    const char *const errors = run->err;
    if (strstr(errors, "unhandled instruction") || strstr(errors, "Illegal opcode") ||
        run->status == STATUS_OTHER_BUILD)
        return copy_string("valgrind cannot decode an instruction of this build, such as AVX-512; "
                           "build with CFLAGS=-mno-avx512f, or give --no-counts");
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return format_string("valgrind failed, and it may need more than the %s that `ulimit -v` "
                             "allows; raise that, or give --no-counts for times alone",
                             format_bytes((double)limit.rlim_cur).text);
    struct strings lines = split_lines(errors);
    const char *first = "";
    for (size_t i = 0; i < lines.count && !*first; i++) {
        first = trim(lines.items[i]);
        if (starts_with(first, "--")) // Its remarks on this machine's caches.
            first = "";
        else if (starts_with(first, "=="))
            first = skip_spaces(first + strspn(first, "=0123456789"));
    }
    char *const why = format_string("valgrind failed (%.200s); see whether `valgrind true` works, "
                                    "or give --no-counts for times alone",
                                    *first ? first : "it gave no counts");
    strings_free(&lines);
    return why;
}

// A whole process is measured as it is. For calls, the build's static twin is cheaper to simulate.
static char *choose_binary(const char *own, enum purpose purpose) {
    char *const twin =
        format_string("%.*s.build/%s.static", (int)(base_name(own) - own), own, base_name(own));
    if (purpose == AS_SIMULATED && file_exists(twin))
        return twin;
    free(twin);
    return copy_string(own);
}

static bool keep_showing_progress(void) {
    show_progress();
    return true;
}

// The dumps go to a file without a name, which nothing can leave behind.
static char *run_valgrind(const struct job *job, const struct geometry *geometry,
                          enum purpose purpose, struct dump *dumps, size_t count) {
    FILE *const file = temporary_file();
    struct strings copy =
        relaunch_command(&(struct orders){purpose, (size_t)geometry->l1.bytes, fileno(file)}, job);
    struct strings command = valgrind_command(geometry, job->n, purpose, file);
    strings_keep(&command, choose_binary(copy.items[0], purpose));
    for (size_t i = 1; i < copy.count; i++)
        strings_add(&command, copy.items[i]);
    strings_free(&copy);
    strings_keep(&command, NULL);

    size_in_hand = job->n;
    struct finished run = run_watched((const char *const *)command.items, keep_showing_progress);
    progress_clear();
    char *const text = read_and_close(file);
    const bool whole = run.succeeded && callgrind_read(text, dumps, count) == count;
    char *const why = whole ? NULL : explain_failure(&run);
    free(text);
    finished_free(&run);
    strings_free(&command);
    return why;
}

char *simulate(const struct job *job, const struct geometry *geometry,
               struct dump dumps[LAB_MAX_VARIANTS]) {
    struct job calls = *job;
    size_t count = 0;
    char *why = NULL;
    for (size_t i = 0; i < LAB_MAX_VARIANTS && !why; i++) {
        if (job->chosen[i] && lab.variants[i].scope == LAB_PROCESS) {
            const struct job process = job_of_one(job, i);
            why = run_valgrind(&process, geometry, AS_WHOLE_PROCESS, &dumps[i], 1);
            calls.chosen[i] = false;
        }
        count += calls.chosen[i];
    }
    if (why || count == 0)
        return why;

    // The first dump is of a call to nothing, which is what the harness adds to each of the others.
    struct dump taken[LAB_MAX_VARIANTS + 1];
    why = run_valgrind(&calls, geometry, AS_SIMULATED, taken, count + 1);
    for (size_t i = 0, next = 1; i < LAB_MAX_VARIANTS && !why; next += calls.chosen[i++])
        for (size_t metric = 0; calls.chosen[i] && metric < METRIC_COUNT; metric++)
            dumps[i].counts[metric] = fmax(taken[next].counts[metric] - taken[0].counts[metric], 0);
    return why;
}
