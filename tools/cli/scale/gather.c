#include "cli/scale/gather.h"

#include "base/run_report.h"

// The first few different lines, as every rank may say the same thing.
static void add_messages(struct text *failure, const struct finished *job) {
    char *const both = format_string("%s\n%s", job->err, job->out);
    struct strings lines = split_lines(both), said = {0};
    for (size_t i = 0; i < lines.count && said.count < 2; i++) {
        const char *const line = trim(lines.items[i]);
        if (*line && *line != '=' && !strstr(line, "rank-report") && !strstr(line, "warning:") &&
            !starts_with(line, "srun: job ") && !strings_has(&said, line)) {
            text_printf(failure, "%s%.300s", said.count ? " / " : " (", line);
            strings_add(&said, line);
        }
    }
    text_printf(failure, "%s", said.count ? ")" : "");
    strings_free(&said);
    strings_free(&lines);
    free(both);
}

static char *find_failure(const struct finished *job, const size_t *heard, size_t ranks,
                          size_t strangers) {
    struct text failure = {0};
    size_t missing = 0, repeated = 0;
    for (size_t rank = 0; rank < ranks; rank++) {
        repeated += heard[rank] > 1;
        if (heard[rank] == 0 && ++missing <= 20)
            text_printf(&failure, "%s rank %zu", missing > 1 ? "," : "no result from", rank);
    }
    if (missing > 20)
        text_printf(&failure, " or %zu more", missing - 20);
    if (strangers || repeated)
        text_printf(&failure, "%sthe launcher did not number the ranks from 0 to %zu",
                    missing ? ", as " : "", ranks - 1);
    else if (!missing && !job->succeeded)
        text_printf(&failure, "every rank gave a result, but the job failed");
    if (failure.length > 0)
        add_messages(&failure, job);
    return failure.chars;
}

// Ranks that take turns on a core do not start together, and each would seem quick on its own. So
// on such a host the time runs from the first rank's start.
static void add_host(struct gathered *all, const struct rank_report *reports, size_t ranks,
                     const char *host) {
    struct strings cores = {0}, bindings = {0};
    size_t here = 0;
    double slowest = 0, first = INFINITY, last = -INFINITY;
    bool pinned_together = false;
    for (const struct rank_report *one = reports; one < reports + ranks; one++) {
        if (!same(one->host, host))
            continue;
        here++;
        slowest = fmax(slowest, one->seconds);
        first = fmin(first, one->start);
        last = fmax(last, one->start + one->seconds);
        for (const char *at = one->cores; *at && *at != '-'; at += *at == ',') {
            char *const core = copy_span(at, strcspn(at, ","));
            at += strlen(core);
            if (!strings_has(&cores, core))
                strings_add(&cores, core);
            free(core);
        }
        pinned_together |= !strpbrk(one->cores, ",-") && strings_has(&bindings, one->cores);
        strings_add(&bindings, one->cores);
    }
    const bool crowded = pinned_together || (cores.count > 0 && here > cores.count);
    all->seconds = fmax(all->seconds, crowded || cores.count == 0 ? last - first : slowest);
    all->cores += cores.count;
    all->crowded |= crowded;
    strings_free(&cores);
    strings_free(&bindings);
}

static struct gathered combine(const struct rank_report *reports, size_t ranks) {
    struct gathered all = {0};
    struct strings hosts = {0};
    for (const struct rank_report *one = reports; one < reports + ranks; one++) {
        all.checksum += one->checksum;
        all.references += one->references / (double)ranks;
        all.misses += one->misses / (double)ranks;
        if (!strings_has(&hosts, one->host)) {
            strings_add(&hosts, one->host);
            add_host(&all, reports, ranks, one->host);
        }
    }
    strings_free(&hosts);
    return all;
}

struct gathered no_figures(void) {
    return (struct gathered){.seconds = NAN, .checksum = NAN, .references = NAN, .misses = NAN};
}

struct gathered gather(const struct finished *job, size_t ranks) {
    struct rank_report *const reports = NEW(struct rank_report, ranks);
    size_t *const heard = NEW(size_t, ranks), strangers = 0;
    struct strings lines = split_lines(job->out);
    for (size_t i = 0; i < lines.count; i++) {
        struct rank_report report;
        if (!rank_report_read(lines.items[i], &report))
            continue;
        if (report.ranks != ranks) {
            strangers++;
            continue;
        }
        reports[report.rank] = report;
        heard[report.rank]++;
    }
    char *const failure = find_failure(job, heard, ranks, strangers);
    struct gathered all = failure ? no_figures() : combine(reports, ranks);
    all.failure = failure;
    strings_free(&lines);
    free(heard);
    free(reports);
    return all;
}
