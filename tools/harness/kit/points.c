// The kit of a lab that has `dimensions`. Its input is n points, from a file or generated, and the
// ranks of a job divide the rows of the work among them.
#include "base/number.h"
#include "harness/data/workload.h"
#include "harness/kit/pass.h"
#include "harness/kit/points_file.h"
#include "harness/report/warnings.h"
#include "harness/request/availability.h"
#include "harness/request/menu.h"

static struct options *options;
static struct rank rank = {0, 1};
static size_t dimensions;
static struct points file; // No rows when the points are generated.

size_t lab_dimensions(void) {
    return dimensions ? dimensions : lab.dimensions;
}

static size_t own_rows(size_t n) {
    return rank_end_row(rank, n) - rank_first_row(rank, n);
}

struct lab_shape lab_pairs_shape(double n) {
    const double numbers = n * (double)lab_dimensions();
    return (struct lab_shape){.elements = (double)own_rows((size_t)n) * numbers,
                              .a = numbers * sizeof(double)};
}

// From the end, so that what has been copied can be given back.
static void move_points(double *to, size_t count) {
    enum { STEP = 1 << 17 };
    while (count > 0) {
        const size_t rest = count > STEP ? count - STEP : 0;
        memcpy(to + rest, file.values + rest, (count - rest) * sizeof *to);
        file.values = RESIZE(double, file.values, rest);
        count = rest;
    }
    points_free(&file);
}

// A file's first n points, or n points in the unit cube. The checks at small sizes may ask for more
// than a file has, and then get generated ones. Half of those checks pose as a middle rank, to
// catch a variant that ignores its rows.
static void write_points(struct lab_data *data, bool small) {
    const struct rank posed = !small             ? rank
                              : data->n % 3 == 1 ? (struct rank){1, 3}
                                                 : (struct rank){0, 1};
    data->dimensions = lab_dimensions();
    data->first_row = rank_first_row(posed, data->n);
    data->end_row = rank_end_row(posed, data->n);
    const size_t count = data->n * data->dimensions;
    uint64_t state = data->draw - data->n; // So that more points only add to fewer.
    if (data->n > file.rows)
        for (size_t i = 0; i < count; i++)
            data->a.f64[i] = (double)(next_random(&state) >> 11) * 0x1p-53;
    else if (options->request.command && !small) // One pass, so the file's copy can go.
        move_points(data->a.f64, count);
    else
        memcpy(data->a.f64, file.values, count * sizeof(double));
}

static void read_points(const char *path, struct lab_request *request) {
    if (lab_flag("--dimensions") || lab_flag("--seed"))
        lab_refuse("--dimensions and --seed are for generated points; give them or --points");
    FILE *const opened = fopen(path, "rb");
    if (!opened)
        lab_fail("cannot read %s: %s; check the path", path, strerror(errno));
    file = points_read(opened, workload_room());
    fclose(opened);
    if (file.error)
        lab_fail("%s: %s", path, file.error);
    if (file.warning && rank.index == 0)
        complain("warning: %s: %s", path, file.warning);
    if (request->n_given && request->n > file.rows)
        lab_refuse("the file has %zu point%s, not %zu; leave the size out to use them all",
                   file.rows, file.rows == 1 ? "" : "s", request->n);
    dimensions = file.columns;
    request->n = request->n_given ? request->n : file.rows;
}

static void choose_points(struct lab_request *request) {
    const char *const typed = lab_flag("--dimensions"), *const seed = lab_flag("--seed");
    size_t number = request->seed;
    if (typed && (!parse_size(typed, &dimensions) || dimensions > 1 << 20))
        lab_refuse("bad dimensions '%s'; give a whole number from 1 to 1M", typed);
    if (seed && !parse_count(seed, &number))
        lab_refuse("bad seed '%s'; give a whole number", seed);
    request->seed = number;
    if (lab_flag("--points"))
        read_points(lab_flag("--points"), request);
}

// valgrind's copy gets generated points of the same shape, as the file may have been a pipe.
static void brief_the_copy(void) {
    static char typed_dimensions[24], typed_rank[48];
    snprintf(typed_dimensions, sizeof typed_dimensions, "%zu", lab_dimensions());
    snprintf(typed_rank, sizeof typed_rank, "%zu/%zu", rank.index, rank.count);
    menu_set("--points", NULL);
    menu_set("--dimensions", typed_dimensions);
    menu_set("--rank", typed_rank);
}

static const char *describe_points(size_t n) {
    static char line[160];
    char rows[96] = "";
    if (rank.count > 1)
        snprintf(rows, sizeof rows, "; the %zu rows of rank %zu/%zu", own_rows(n), rank.index,
                 rank.count);
    snprintf(line, sizeof line, "%s points of %zu dimensions%s.",
             file.rows ? "The file's" : "Generated", lab_dimensions(), rows);
    return line;
}

static void make_one_pass(void) {
    refuse_unless_room(options->job.n);
    choose_variants(&options->job);
    run_pass(options, rank);
    report_emulator();
}

static void start(struct lab_request *request) {
    options = options_round(request);
    const char *const typed = lab_flag("--rank");
    const bool launched = !typed && rank_from_launcher(&rank);
    if (typed && !rank_parse(typed, &rank))
        lab_refuse("bad rank '%s'; give RANK/RANKS, counting from 0, as in 3/4", typed);
    const bool plain_run = options->action == ACTION_MEASURE && !options->csv;
    if (lab_flag("--checksum") && !plain_run)
        lab_refuse("--checksum makes one pass and prints one line; give it without --csv, --sweep "
                   "and --verify");
    choose_points(request);
    if (options->relaunched)
        return;
    brief_the_copy();
    request->subtitle = describe_points(request->n);

    // Under a launcher a plain command makes one pass, but not in a terminal that srun --pty
    // opened.
    const bool terminal = getenv("SLURM_PTY_PORT") && rank.count == 1;
    if (lab_flag("--checksum") || lab_flag("--as-rank") || (launched && plain_run && !terminal)) {
        request->command = make_one_pass;
        options->job.chosen[0] |= !job_has_variants(&options->job);
    } else if (own_rows(request->n) == 0) {
        lab_refuse("this rank has no rows to measure; give a larger size, or fewer ranks");
    } else if (workload_elements(request->n) > MOST_ELEMENTS &&
               workload_bytes(request->n) <= workload_room()) {
        lab_refuse("size %zu would run for hours; give 1 to %zu, or --checksum for one pass, or "
                   "--rank 0/1000 for some of the rows",
                   request->n, workload_largest_size());
    }
}

const struct lab_hooks points_kit = {
    .flags = {{"--points", "FILE", "read the points, one on each line"},
              {"--dimensions", "N", "of generated points, if not the lab's"},
              {"--seed", "N", "of generated points (default 0)"},
              {"--rank", "R/N", "take the rows of rank R of N, whatever srun or mpiexec says"},
              {"--checksum", NULL, "make one pass, and print the sum of this rank's rows"},
              {"--as-rank", NULL, NULL}}, // The same pass, with a line for `tools/lab scale`.
    .start = start,
    .input = write_points,
    .advice = "check that it sums just the rows from first_row to end_row"};
