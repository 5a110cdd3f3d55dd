#include "cli/counters/log.h"

#include "base/files.h"
#include "cli/counters/launchers.h"
#include "cli/counters/scan.h"
#include "cli/counters/stream.h"

enum { LINE_LIMIT = 4096, QUOTE_LIMIT = 160 };

struct log_reader {
    struct totals totals;
    struct stream unlabelled;
    struct {
        struct stream *items; // By rank.
        size_t count, capacity;
    } ranks;
    char died[QUOTE_LIMIT], lost[QUOTE_LIMIT], refusal[QUOTE_LIMIT]; // The first line to say so.
    size_t named_ranks;
    char command[QUOTE_LIMIT], other_command[QUOTE_LIMIT];
};

static void quote_first(char *quote, const char *line) {
    if (!*quote)
        snprintf(quote, QUOTE_LIMIT, "%s", skip_spaces(line));
}

static void note_command(struct log_reader *job, const char *line) {
    static const char header[] = " Performance counter stats for '";
    const char *const command = starts_with(line, header) ? line + strlen(header) - 1 : "";
    if (!ends_with(command, "':") || find(command, "  ") || find(command, "''"))
        return;
    quote_first(job->command, command);
    if (strncmp(job->command, command, QUOTE_LIMIT - 1) != 0)
        quote_first(job->other_command, command);
}

static bool has_report(const struct log_reader *job, size_t rank) {
    return rank < job->ranks.count && job->ranks.items[rank].has_report;
}

static void read_whole_line(struct log_reader *job, struct stream *stream, const char *line) {
    const enum mishap mishap = mishap_in(line);
    const size_t named = mishap == MISHAP_NONE ? 0 : ranks_named_in(line);
    job->named_ranks = named > job->named_ranks ? named : job->named_ranks;
    // srun's word on a rank comes after its report, if there is one.
    const bool reported = named && has_report(job, named - 1);
    if (mishap != MISHAP_NONE)
        quote_first(mishap == MISHAP_RANK_LOST && !reported ? job->lost : job->died, line);
    if (find(line, "perf_event_paranoid") || find(line, "event syntax error") ||
        find(line, "perf: command not found") || find(line, "perf not found"))
        quote_first(job->refusal, line);
    note_command(job, line);
    stream_read(stream, line, &job->totals);
}

static struct stream *stream_of(struct log_reader *job, size_t rank) {
    while (job->ranks.count <= rank)
        APPEND(struct stream, &job->ranks, (struct stream){0});
    job->ranks.items[rank].labelled = true;
    return &job->ranks.items[rank];
}

static void end_line(struct log_reader *job, struct stream *stream) {
    if (stream->unended.length > 0)
        read_whole_line(job, stream, stream->unended.chars);
    stream->unended.length = 0;
}

// Each piece joins its own rank's line. The line end belongs to the last.
static void read_mpi_pieces(struct log_reader *job, size_t rank, const char *piece) {
    for (;;) {
        struct stream *const stream = stream_of(job, rank);
        const char *end = piece, *next = NULL;
        while (*(end += strcspn(end, "[")) && !(next = scan_mpi_label(end, &rank)))
            end++;
        if (stream->unended.length < LINE_LIMIT)
            text_add(&stream->unended, piece, (size_t)(end - piece));
        if (!next) {
            end_line(job, stream);
            return;
        }
        piece = next;
    }
}

// A terminal's log has colours in it, a web page no-break spaces, and a spreadsheet's CSV quotes.
static void tidy(char *line) {
    const bool quoted = *line == '"';
    char *to = quoted ? line : strpbrk(line, "\033\xC2");
    for (const char *from = to; to && (*to = *from); from += *from != '\0')
        if (*from == '\033' && from[1] == '[') {
            from += 2 + strspn(from + 2, "0123456789;?");
        } else if (starts_with(from, "\xC2\xA0")) {
            *to++ = ' ';
            from++;
        } else {
            to += !quoted || *from != '"';
        }
}

static void read_line(struct log_reader *job, char *line) {
    tidy(line);
    size_t rank;
    const char *rest;
    if ((rest = scan_mpi_label(line, &rank)))
        read_mpi_pieces(job, rank, rest);
    else if ((rest = scan_slurm_label(line, &rank)))
        read_whole_line(job, stream_of(job, rank), rest);
    else
        read_whole_line(job, &job->unlabelled, line);
}

// Labels count from 0, so a gap is a rank that is missing. So is the next one, if it spoke at all.
static char *missing_ranks(const struct log_reader *job, size_t expected) {
    size_t end = 0, missing = 0;
    for (size_t rank = 0; rank < job->ranks.count; rank++)
        if (has_report(job, rank) || (job->ranks.items[rank].labelled && end > 0 && rank == end))
            end = rank + 1;
    struct text list = {0};
    for (size_t rank = 0; end > 0 && rank < RANK_LIMIT && (rank < end || rank < expected); rank++)
        if (!has_report(job, rank) && ++missing <= 8)
            text_printf(&list, "%s%zu", missing > 1 ? ", " : "", rank);
    if (missing > 8)
        text_printf(&list, " and %zu more", missing - 8);
    return text_take(&list);
}

static void drop_cut_names(struct tallies *tallies, size_t unfinished) {
    for (size_t i = tallies->count; i-- > 0;) {
        const struct tally *const tally = &tallies->items[i];
        bool cut = is_start_of_usual_event(tally->event.name);
        for (size_t j = 0; j < tallies->count; j++)
            cut |= !is_usual_event(&tally->event) && tallies->items[j].mentions > tally->mentions &&
                   starts_with(tallies->items[j].event.name, tally->event.name);
        if (cut && tally->mentions <= unfinished)
            tally_remove(tallies, i);
    }
}

#define warn(log, ...) strings_keep(&(log)->warnings, format_string(__VA_ARGS__))

// Returns whether any part of the job is missing.
static bool warn_of_gaps(const struct log_reader *job, size_t expected, struct perf_log *log) {
    const struct totals *const totals = &job->totals;
    char *const missing = missing_ranks(job, expected);
    if (*missing)
        warn(log, "no report from rank %s; see what ended it, and run the job again", missing);
    else if (log->reports < expected)
        warn(log, "only %zu of %zu ranks reported; check the -n of srun or mpiexec", log->reports,
             expected);
    free(missing);
    if (totals->headers > totals->footers)
        warn(log, "%zu of %zu reports %s cut short; let the job finish, and copy its whole log",
             totals->headers - totals->footers, totals->headers,
             totals->headers - totals->footers == 1 ? "was" : "were");
    else if (totals->lost)
        warn(log,
             "torn or cut lines were left out; label the ranks with `srun -l` or `mpiexec -l`");
    if (*job->lost)
        warn(log, "a rank was lost: \"%s\"; mend that, and run the job again", job->lost);
    return log->warnings.count > 0;
}

// perf follows a process and its children. A launcher's ranks are those of a daemon, or of
// other nodes, and any that are its own children end up in one sum.
static bool warn_of_launcher(const struct log_reader *job, struct perf_log *log) {
    if (!*job->command)
        return false;
    char *const program = copy_span(job->command + 1, strcspn(job->command + 1, " '"));
    const char *const name = base_name(program);
    const bool launcher = is_one_of(name, "srun salloc sbatch aprun jsrun ibrun orterun prterun") ||
                          starts_with(name, "mpiexec") || starts_with(name, "mpirun");
    if (launcher)
        warn(log,
             "perf counted %s itself, and not each rank; put the launcher first, as in "
             "`%s -n 4 perf stat PROGRAM`",
             name, starts_with(name, "s") ? "srun" : name);
    free(program);
    return launcher;
}

static void warn_of_mixture(const struct log_reader *job, size_t expected, struct perf_log *log) {
    static const char remedy[] = "give each job a file of its own";
    const struct totals *const totals = &job->totals;
    // Ranks share out the work, so they end together: 41 s beside 40 s is one job, and 80 s is not.
    // Starting up alone can part them by a second or two.
    const bool far_apart = totals->longest > 1.3 * totals->shortest + 2;
    if (*job->other_command)
        warn(log,
             "the reports are of different commands, such as %.*s and %.*s, and are pooled; %s",
             (int)strlen(job->command) - 1, job->command, (int)strlen(job->other_command) - 1,
             job->other_command, remedy);
    else if (expected && log->reports > expected)
        warn(log, "%zu reports from %zu ranks are pooled; %s", log->reports, expected, remedy);
    else if (totals->repeated_rank)
        warn(log, "the reports look like several jobs, as a rank has two, and are pooled; %s",
             remedy);
    else if (far_apart && !expected && job->ranks.count == 0)
        warn(log,
             "the reports look like several jobs, as they took from %.1f to %.1f s, and are "
             "pooled; %s, or say with --ranks that they are one",
             totals->shortest, totals->longest, remedy);
}

static void judge(const struct log_reader *job, size_t expected, struct perf_log *log) {
    bool gaps = warn_of_gaps(job, expected > job->named_ranks ? expected : job->named_ranks, log);
    gaps |= warn_of_launcher(job, log);
    if (*job->died)
        warn(log, "the program failed: \"%s\"; its counts are not those of a whole run", job->died);
    warn_of_mixture(job, expected, log);
    for (size_t i = 0; i < log->tallies.count; i++) {
        struct tally *const tally = &log->tallies.items[i];
        const bool short_of_ranks = tally->ranks < log->reports;
        if (tally->ranks == 0)
            tally->status = tally->supported ? COUNT_NOT_COUNTED : COUNT_NOT_SUPPORTED;
        else if (gaps || short_of_ranks)
            tally->status = COUNT_INCOMPLETE;
        else if (*job->died)
            tally->status = COUNT_FAILED;
        else if (tally->scaled || (tally->mended && job->totals.stray_share))
            tally->status = COUNT_SCALED;
        if (tally->ranks > 0 && short_of_ranks && !gaps)
            warn(log, "only %zu of %zu reports have a count of %s; its sum leaves the rest out",
                 tally->ranks, log->reports, tally->event.name);
    }
}

static char *explain_lack(const struct log_reader *job, const struct line_reader *reader) {
    const struct totals *const totals = &job->totals;
    const char *const quote = *job->refusal ? job->refusal : *job->lost ? job->lost : job->died;
    if (totals->layout)
        return format_string("the layout of `perf stat %s` is not supported; run perf without "
                             "that flag",
                             totals->layout);
    if (totals->tallies.overflowed)
        return format_string("it has more than %d events; name fewer with -e", EVENT_LIMIT);
    if (totals->tallies.count > 0)
        return NULL;
    if (totals->lost || totals->headers > totals->footers)
        return copy_string("every report is torn or cut short; let the job finish, and label its "
                           "ranks with `srun -l` or `mpiexec -l`");
    if (totals->headers)
        return copy_string("its reports have no counts; `perf stat --metric-only` and `--null` are "
                           "not supported, so run perf without them");
    if (*quote)
        return format_string("no perf stat report, as the job failed: \"%s\"; check that perf is "
                             "installed and allowed on the node (`srun perf stat true`)",
                             quote);
    if (reader->binary)
        return copy_string("it is a binary file; give the text that `perf stat` prints");
    return copy_string("no perf stat report with counts (--metric-only has none); perf writes to "
                       "stderr, so save it with `2> FILE`, or give the job's error file");
}

struct perf_log perf_log_read(FILE *file, size_t ranks) {
    struct log_reader job = {0};
    struct line_reader reader = {.file = file, .limit = LINE_LIMIT};
    while (!job.totals.layout && next_line(&reader))
        if (reader.line.length > 0)
            read_line(&job, reader.line.chars);
    char *const unreadable =
        ferror(file) ? format_string("cannot read it: %s; give a log file", strerror(errno)) : NULL;
    for (size_t rank = 0; rank < job.ranks.count; rank++) {
        end_line(&job, &job.ranks.items[rank]);
        stream_end(&job.ranks.items[rank], &job.totals);
    }
    stream_end(&job.unlabelled, &job.totals);

    struct tallies *const tallies = &job.totals.tallies;
    drop_cut_names(tallies, job.totals.headers - job.totals.footers);
    struct perf_log log = {.reports = job.totals.headers};
    for (size_t i = 0; i < tallies->count; i++)
        if (tallies->items[i].mentions > log.reports)
            log.reports = tallies->items[i].mentions;
    tally_part_pmus(tallies);
    tally_join_modifiers(tallies, log.reports);
    log.error = unreadable ? unreadable : explain_lack(&job, &reader);
    log.tallies = *tallies;
    if (log.error)
        log.tallies.count = 0;
    else
        judge(&job, ranks, &log);

    free(job.ranks.items);
    line_reader_free(&reader);
    return log;
}

void perf_log_free(struct perf_log *log) {
    free(log->tallies.items);
    strings_free(&log->warnings);
    free(log->error);
}
