#include "cli/scale/study.h"

#include "common/files.h"
#include "common/gauge.h"

#include <math.h>
#include <unistd.h>

enum { MOST_LAUNCHES = 5 };
// A row gets no more launches once it has taken this long.
static const double row_seconds = 1.5;
// An element is one coordinate of one pair of points. These are about as many as a sweep can time
// at each value, and as many as valgrind simulates in a second.
static const double sweep_elements = 1e8, simulated_elements = 2.5e7;

#define add_word(words, ...) strings_keep(words, format_string(__VA_ARGS__))

static struct strings binary_of(const struct study *study) {
    struct strings words = {0};
    add_word(&words, "%s/bin/%s", course_root(), study->lab.number);
    return words;
}

// The addresses that a variant reads do not depend on the numbers, so generated points will do.
static struct strings at_size(const struct study *study, size_t n) {
    struct strings words = binary_of(study);
    add_word(&words, "%zu", n);
    add_word(&words, "--dimensions=%zu", study->dimensions);
    return words;
}

static struct strings as_asked(const struct study *study) {
    struct strings words = binary_of(study);
    for (size_t i = 0; i < study->arguments.count; i++)
        strings_add(&words, study->arguments.items[i]);
    return words;
}

static double elements_at(const struct study *study, size_t n) {
    return (double)n * (double)n * (double)study->dimensions;
}

// Ten minutes for a queue, and 100 ns for each element, which is more than even valgrind takes.
static double deadline_of(const struct study *study) {
    return study->deadline ? (double)study->deadline : 600 + 1e-7 * elements_at(study, study->n);
}

// Launches the row's job once.
static bool run_row(const struct study *study, const struct scale_row *row, struct strings words,
                    struct job_figures *figures, const char **error) {
    strings_add(&words, "--as-rank");
    add_word(&words, "--variant=%s", row->variant);
    if (study->parameter)
        add_word(&words, "--%s=%zu", study->described.lab.parameter, study->parameter);
    struct arena arena = {0}; // The reports of 4,096 ranks take 9 MB.
    arena_enter(&arena);
    const struct finished job = launch(&study->launcher, row->ranks, deadline_of(study), &words);
    const char *cause;
    const bool ok = gather(&job, row->ranks, figures, &cause);
    arena_leave(&arena);
    if (!ok)
        set_error(error, "%s", cause);
    arena_release(&arena);
    return ok;
}

bool study_takes_parameter(const struct study *study, const char *variant) {
    const struct described_variant *const found = run_report_variant(&study->described, variant);
    return found && found->takes_parameter;
}

void study_open(struct study *study) {
    study->described = course_description(&study->lab, TASK_EXERCISE);
    if (study->described.lab.dimensions == 0)
        fail(STATUS_USAGE,
             "lab %s does not divide its work among ranks; run it with `tools/pin.sh bin/%s`",
             study->lab.number, study->lab.number);
}

static void choose_variants(struct study *study) {
    struct strings all = {0};
    for (size_t i = 0; i < study->described.lab.variants.count; i++)
        strings_add(&all, study->described.lab.variants.items[i].name);
    for (size_t i = 0; i < study->variants.count; i++)
        if (!strings_has(&all, study->variants.items[i]))
            fail(STATUS_USAGE, "no variant '%s'; the variants are %s", study->variants.items[i],
                 strings_join(&all, ", "));
    for (size_t i = 0, named = study->variants.count; i < all.count && !named; i++)
        if (!same(all.items[i], "yours"))
            strings_add(&study->variants, all.items[i]);
}

// Checks the arguments and the points file here, before any job waits in a queue. As one rank of
// four billion, the lab has no rows to work on.
static void try_arguments(struct study *study) {
    struct strings words = as_asked(study);
    strings_add(&words, "--as-rank");
    strings_add(&words, "--rank=0/4000000000");
    const struct finished run = run_program(command_of(&words), "");
    struct rank_report report;
    fputs(run.err, stderr);
    if (!run.succeeded || !rank_report_read(run.out, &report)) {
        if (!*run.err)
            complain("bin/%s gave no result; see whether it runs on its own", study->lab.number);
        exit(run.status == STATUS_USAGE ? STATUS_USAGE : STATUS_FAILED);
    }
    study->n = report.n;
    study->dimensions = report.dimensions;
}

static void show_progress(const char *doing, const struct scale_row *row) {
    if (isatty(STDERR_FILENO))
        fprintf(stderr, row ? "\r\033[K%s %s, %zu ranks" : "\r\033[K%s", doing,
                row ? row->variant : "", row ? row->ranks : 0);
}

// The lab's own sweep, through the launcher so that it runs where the ranks will. At a large size
// it takes only some of the rows, but against all the points, so the caches are as full.
static void choose_parameter(struct study *study, const char *variant) {
    show_progress("sweeping, to find the best value", NULL);
    struct strings words = at_size(study, study->n);
    const double parts =
        fmin(elements_at(study, study->n) / sweep_elements, (double)study->n / 128);
    add_word(&words, "--rank=0/%.0f", fmax(floor(parts), 1));
    add_word(&words, "--variant=%s", variant);
    strings_add(&words, "--sweep");
    strings_add(&words, "--no-counts");
    // Beside the binary, as that is a folder which the node shares with this machine.
    const char *const path =
        format_string("%s/bin/.build/sweep.%ld", course_root(), (long)getpid());
    add_word(&words, "--report=%s", path);
    const struct finished job = launch(&study->launcher, 1, deadline_of(study), &words);
    show_progress("", NULL);
    const char *const text = read_text(path, NULL);
    unlink(path);
    struct run_report report;
    run_report_read(text ? text : "", &report);
    double least = INFINITY;
    for (size_t i = 0; i < report.results.count; i++) {
        const struct result *const row = &report.results.items[i];
        if (row->metric == METRIC_NS && row->figure.value < least) {
            least = row->figure.value;
            study->parameter = row->parameter;
        }
    }
    if (!job.succeeded || !study->parameter)
        fail(STATUS_FAILED,
             "the sweep failed in rank 0 (%.*s); fix that, or skip the sweep with --%s N",
             (int)strcspn(job.err, "\n"), job.err, study->described.lab.parameter);
    study->swept = true;
}

// Noise only adds time, so the quickest launch is the one to keep.
static void time_row(const struct study *study, struct scale_row *row) {
    show_progress("timing", row);
    const double start = now_ns();
    while (!row->failure && row->launches < MOST_LAUNCHES && now_ns() - start < 1e9 * row_seconds) {
        struct strings words = as_asked(study);
        if (study->counting != STUDY_COUNT_AS_NEEDED)
            strings_add(&words, "--no-counts");
        struct job_figures job;
        const bool ok = run_row(study, row, words, &job, &row->failure);
        if (row->launches++ == 0 || !ok || job.seconds < row->best.seconds)
            row->best = job;
        row->slowest = ok ? fmax(row->slowest, job.seconds) : NAN;
    }
}

static bool simulate_counts(struct study *study) {
    const bool full_size = study->size_given && study->counting == STUDY_SIMULATE;
    while (!full_size && elements_at(study, study->counted_n) > simulated_elements &&
           study->counted_n > 64)
        study->counted_n /= 2;
    study->source = SOURCE_SIMULATED;
    for (struct scale_row *row = study->items; row < study->items + study->count; row++) {
        if (row->failure)
            continue;
        show_progress("simulating", row);
        struct strings words = at_size(study, study->counted_n);
        strings_add(&words, "--simulate");
        struct job_figures job;
        const char *error;
        if (!run_row(study, row, words, &job, &error)) {
            show_progress("", NULL);
            complain("simulating %s with %zu ranks failed: %s; --no-counts leaves it out",
                     row->variant, row->ranks, error);
            return false;
        }
        row->best.references = job.references;
        row->best.misses = job.misses;
    }
    return true;
}

// Counts come from one source for all rows, or they could not be compared.
static bool find_counts(struct study *study) {
    struct scale_row *const end = study->items + study->count;
    bool counted = true;
    for (const struct scale_row *row = study->items; row < end; row++)
        counted &= row->failure || !isnan(row->best.misses);
    study->source = counted ? SOURCE_COUNTER : SOURCE_COUNT;
    study->counted_n = study->n;
    if (counted)
        return true;
    for (struct scale_row *row = study->items; row < end; row++)
        row->best.references = row->best.misses = NAN;
    return study->counting == STUDY_NO_COUNTS || !find_program("valgrind") ||
           simulate_counts(study);
}

static void compare_checksums(struct scale_row *row, const struct scale_row *first) {
    const double own = row->best.checksum, wanted = first->best.checksum;
    if (fabs(own - wanted) <= 1e-9 * wanted)
        return;
    row->best = no_figures();
    row->failure = format_string("its checksum is %.12g, but that of %s with %zu is %.12g", own,
                                 first->variant, first->ranks, wanted);
    row->slowest = NAN;
}

static void compare_rows(struct study *study) {
    const struct scale_row *first_ok = NULL, *base = study->items;
    for (struct scale_row *row = study->items; row < study->items + study->count; row++) {
        if (!row->failure && first_ok)
            compare_checksums(row, first_ok);
        else if (!row->failure)
            first_ok = row;
        base = row->variant == base->variant ? base : row;
        row->speedup = base->best.seconds / row->best.seconds;
        row->efficiency = row->speedup * (double)base->ranks / (double)row->ranks;
    }
}

bool study_run(struct study *study) {
    choose_variants(study);
    try_arguments(study);
    for (size_t i = 0; i < study->variants.count && !study->parameter; i++)
        if (study_takes_parameter(study, study->variants.items[i]))
            choose_parameter(study, study->variants.items[i]);
    for (size_t i = 0; i < study->variants.count; i++)
        for (size_t j = 0; j < study->ranks.count; j++) {
            APPEND(struct scale_row, study,
                   (struct scale_row){.variant = study->variants.items[i],
                                      .ranks = study->ranks.items[j]});
            time_row(study, &study->items[study->count - 1]);
        }
    compare_rows(study);
    bool ok = find_counts(study);
    show_progress("", NULL);
    for (const struct scale_row *row = study->items; row < study->items + study->count; row++)
        if (row->failure) {
            complain("%s with %zu rank%s failed: %s; fix that, and run it again", row->variant,
                     row->ranks, row->ranks == 1 ? "" : "s", row->failure);
            ok = false;
        }
    return ok;
}
