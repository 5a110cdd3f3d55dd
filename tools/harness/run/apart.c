// --apart: runs the variants one after another in this process, with pauses between them, for a
// profiler that watches it. It is how a Mac, which has neither perf nor valgrind, counts events.
#include "harness/run/apart.h"

#include "base/gauge.h"
#include "base/table.h"
#include "harness/data/workload.h"
#include "harness/report/record.h"
#include "harness/request/identity.h"
#include "harness/run/call.h"
#include "harness/run/verify.h"

#if defined(__APPLE__) && __has_include(<os/signpost.h>)
#include <os/signpost.h>

// Instruments shows the span between two of these in its Points of Interest track.
static void signpost(const char *variant, bool begins) {
    static os_log_t track;
    if (!track)
        track = os_log_create("lab", OS_LOG_CATEGORY_POINTS_OF_INTEREST);
    if (begins)
        os_signpost_interval_begin(track, OS_SIGNPOST_ID_EXCLUSIVE, "variant", "%{public}s",
                                   variant);
    else
        os_signpost_interval_end(track, OS_SIGNPOST_ID_EXCLUSIVE, "variant");
}
#else
static void signpost(const char *variant, bool begins) {
    (void)variant;
    (void)begins;
}
#endif

// A profiler samples about every millisecond, so both are many samples long.
static const double pause_ns = 200e6, longest_burst_ns = 200e6;

// It spins without touching memory: after a sleep, a Mac may wake the thread on an efficiency core.
static void pause_awake(void) {
    for (const double start = now_ns(); now_ns() - start < pause_ns;)
        gauge_run(GAUGE_ADDS, (size_t)GAUGE_BLOCK << 13);
}

// The same for every variant, so that their counts compare as they stand.
static size_t choose_calls(const struct job *job, const struct lab_data *data) {
    if (job_enters_kernel(job) || lab.reset)
        return 1;
    double slowest_ns = 1000;
    for (size_t i = 0; i < variant_count(); i++) {
        if (!job->chosen[i])
            continue;
        prepare_clean_call(i, data);
        const double start = now_ns();
        call_of(i)(data);
        tidy_after_call();
        slowest_ns = fmax(slowest_ns, now_ns() - start);
    }
    return (size_t)ceil(longest_burst_ns / slowest_ns);
}

static void burst(size_t variant, const struct lab_data *data, size_t calls, struct table *table) {
    static double origin;
    const char *const name = lab.variants[variant].name;
    lab_function *const run = call_of(variant);
    prepare_clean_call(variant, data);
    pause_awake();
    signpost(name, true);
    const double start = now_ns();
    for (size_t call = 0; call < calls; call++)
        run(data);
    const double end = now_ns();
    tidy_after_call();
    signpost(name, false);
    origin = origin > 0 ? origin : start;
    table_cell(table, "%s", name);
    table_cell(table, "%.1f", (start - origin) / 1e6);
    table_cell(table, "%.1f", (end - origin) / 1e6);
}

bool run_apart(const struct job *chosen) {
    struct job job = *chosen;
    for (size_t i = 0; i < variant_count(); i++) {
        if (job.chosen[i] && lab.variants[i].scope == LAB_PROCESS) {
            announce_omission(lab.variants[i].name, "it runs in another process");
            job.chosen[i] = false;
        }
    }
    if (!job_has_variants(&job) || !verify_quietly(&job))
        return false;
    end_forked_copies();
    const struct lab_data *const data = workload_create(&job);
    const size_t calls = choose_calls(&job, data);
    struct table table = {.align = "lrr", .header_rows = 1};
    struct text command = {0};
    table_cell(&table, "variant");
    table_cell(&table, "from (ms)");
    table_cell(&table, "to (ms)");
    for (size_t i = 0; i < variant_count(); i++) {
        if (job.chosen[i]) {
            burst(i, data, calls, &table);
            text_printf(&command, " %s=COUNT", lab.variants[i].name);
        }
    }
    pause_awake();
    workload_destroy(data);

    printf("Lab %s: %s (n = %zu)\n\n", lab_number, lab.title, job.n);
    table_print(&table, stdout);
    printf("\n");
    print_paragraph(stdout, "",
                    "Each variant made %zu call%s, between pauses of %.0f ms. Read each one's "
                    "count in the profiler, and put them in your note:",
                    calls, calls == 1 ? "" : "s", pause_ns / 1e6);
    printf("\ntools/lab enter %s --elements %.0f%s\n", lab_number,
           (double)calls * workload_elements(job.n), command.chars);
    free(command.chars);
    return true;
}
