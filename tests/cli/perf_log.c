// The reader of perf stat's output: jobs whose ranks write in a random order, then damaged logs.
#include "../unit/check.h"
#include "cli/counters/log.h"

enum { MOST_RANKS = 12, EVENTS = 3 };
enum label { LABEL_NONE, LABEL_MPICH, LABEL_OPEN_MPI, LABEL_SLURM, LABEL_COUNT };

static const char *const events[EVENTS] = {"cache-references", "cache-misses", "branches"};

struct locale {
    const char *group, *point;
    size_t first, later; // Digits in a group, from the right.
};

static const struct locale locales[] = {
    {"", ".", 3, 3},       {",", ".", 3, 3},      {".", ",", 3, 3},
    {",", ".", 3, 2},      {"\u202F", ",", 3, 3}, {" ", ",", 3, 3},
    {"\u2019", ".", 3, 3}, {",", ".", 4, 4},      {"\u066C", "\u066B", 3, 3},
    {"\xA0", ",", 3, 3},
};

static char *count_piece(size_t value, const struct locale *locale) {
    char *const digits = format_string("%zu", value);
    struct text text = {0};
    int width = 0;
    for (size_t left = strlen(digits), i = 0; left-- > 0; i++) {
        const bool parted = left >= locale->first && (left - locale->first) % locale->later == 0;
        text_printf(&text, "%c%s", digits[i], parted ? locale->group : "");
        width += 1 + (parted && *locale->group);
    }
    return format_string("%*s%s ", 18 - width, "", text.chars);
}

// Each string is one write of perf's.
static struct strings report(const size_t counts[EVENTS], const struct locale *locale) {
    struct strings writes = {0};
    static const char *const header[] = {
        "\n", " Performance counter stats for ", "'./a", "'", ":\n", "\n"};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        strings_add(&writes, header[i]);
    for (size_t i = 0; i < EVENTS; i++) {
        strings_keep(&writes, count_piece(counts[i], locale));
        strings_add(&writes, "     ");
        strings_keep(&writes, format_string("%-32s", events[i]));
        strings_add(&writes, " # ");
        strings_keep(&writes, format_string("%4zu%s%03zu", below(100), locale->point, below(1000)));
        strings_add(&writes, " % of all branches      ");
        strings_add(&writes, "\n");
    }
    strings_keep(&writes, format_string("       1%s000000001 seconds time elapsed", locale->point));
    strings_add(&writes, "\n");
    return writes;
}

struct job {
    size_t ranks, counts[MOST_RANKS][EVENTS];
    char *log;
};

// A rank is interrupted about once in `calm` writes; without `tearing`, only between lines.
static struct job run_job(enum label label, bool tearing, size_t calm) {
    struct job job = {.ranks = 1 + below(MOST_RANKS)};
    const struct locale *const locale = &ANY(locales);
    struct strings writes[MOST_RANKS];
    size_t done[MOST_RANKS] = {0}, left = 0;
    for (size_t rank = 0; rank < job.ranks; rank++) {
        for (size_t i = 0; i < EVENTS; i++)
            job.counts[rank][i] = below(1000000000) * below(1000) >> below(36);
        writes[rank] = report(job.counts[rank], locale);
        left += writes[rank].count;
    }
    struct text log = {0};
    for (size_t rank = 0, last = 0; left > 0;) {
        const bool fresh = log.length == 0 || log.chars[log.length - 1] == '\n';
        if (done[rank] == writes[rank].count || ((tearing || fresh) && below(calm) == 0))
            rank = below(job.ranks);
        if (done[rank] == writes[rank].count)
            continue;
        if (label == LABEL_SLURM && (fresh || rank != last))
            text_printf(&log, "%s%2zu: ", fresh ? "" : "\n", rank);
        else if (label != LABEL_NONE && (fresh || rank != last))
            text_printf(&log, label == LABEL_MPICH ? "[%zu] " : "[1,%zu]<stderr>:", rank);
        text_printf(&log, "%s", writes[rank].items[done[rank]++]);
        last = rank;
        left--;
    }
    job.log = text_take(&log);
    return job;
}

// A log has either counts or an error.
static struct perf_log read_log(char *text, size_t length) {
    FILE *const file = fmemopen(text, length, "r");
    CHECK(file != NULL);
    struct perf_log log;
    const char *error = NULL;
    const bool ok = perf_log_read(file, 0, &log, &error);
    CHECK(ok == !error && ok == (log.tallies.count > 0));
    fclose(file);
    return log;
}

static bool is_sum_of_some(const struct job *job, size_t event, const struct tally *tally) {
    for (unsigned chosen = 0; chosen < 1U << job->ranks; chosen++) {
        size_t sum = 0;
        for (size_t rank = 0; rank < job->ranks; rank++)
            sum += chosen >> rank & 1 ? job->counts[rank][event] : 0;
        if ((size_t)__builtin_popcount(chosen) == tally->ranks && sum == tally->sum)
            return true;
    }
    return false;
}

// No count is ever wrong, and none is left out in silence. Returns whether all were read.
static bool check_job(const struct job *job, size_t length) {
    const struct perf_log log = read_log(job->log, length);
    bool whole = log.tallies.count == EVENTS, ok = log.tallies.count <= EVENTS;
    for (size_t i = 0; i < EVENTS; i++) {
        const struct tally *const tally = tally_named(&log.tallies, events[i]);
        whole &= tally && tally->ranks == job->ranks && tally->status == COUNT_OK;
        ok &= !tally || is_sum_of_some(job, i, tally);
    }
    ok &= whole || job->log[length] || log.tallies.count == 0 || log.warnings.count > 0;
    if (!ok)
        fprintf(stderr, "%.*s\n", (int)length, job->log);
    CHECK(ok);
    return whole;
}

static void check_damaged(const char *name) {
    char *const text = fixture(name);
    for (int i = 0; i < 100; i++) {
        char *const damaged = mutate(text);
        const struct perf_log log = read_log(damaged, strlen(damaged) + 1);
        for (size_t j = 0; j < log.tallies.count; j++) {
            const struct tally *const tally = &log.tallies.items[j];
            CHECK(tally->ranks <= log.reports && isfinite(tally->sum));
            CHECK(tally->ranks == 0 || (tally->min <= tally->max && tally->max <= tally->sum));
        }
    }
}

int main(void) {
    size_t recovered = 0;
    for (int i = 0; i < 600; i++) {
        struct arena arena = {0};
        arena_enter(&arena);
        const enum label label = (enum label)below(LABEL_COUNT);
        const struct job readable = run_job(label, label != LABEL_NONE, 1 + below(8));
        CHECK(check_job(&readable, strlen(readable.log)));
        check_job(&readable, 1 + below(strlen(readable.log)));

        const struct job torn = run_job(LABEL_NONE, true, 1 + below(60));
        recovered += torn.ranks > 1 && check_job(&torn, strlen(torn.log));
        arena_release(&arena);
    }
    CHECK(recovered > 60);
    check_damaged("perf-stat/hybrid.txt");
    check_damaged("perf-stat/locales.txt");
    check_damaged("perf-stat/records.txt");
    return 0;
}
