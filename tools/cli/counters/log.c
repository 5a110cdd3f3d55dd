#include "cli/counters/log.h"

#include "cli/counters/stream.h"
#include "common/files.h"

enum { RANK_LIMIT = 1 << 16, LINE_LIMIT = 4096, QUOTE_LIMIT = 160 };

// Each of these returns what follows the rank or label at `at`, or NULL when there is none.
static const char *scan_rank(const char *at, size_t *rank) {
    const size_t digits = count_digits(at);
    if (digits == 0 || digits > 5)
        return NULL;
    *rank = strtoul(at, NULL, 10);
    return *rank < RANK_LIMIT ? at + digits : NULL;
}

// An editor may have trimmed the space after a label.
static const char *skip_one_space(const char *at) {
    return !*at ? at : *at == ' ' ? at + 1 : NULL;
}

// `3: `, from srun -l, which only ever starts a line.
static const char *scan_slurm_label(const char *at, size_t *rank) {
    at = scan_rank(skip_spaces(at), rank);
    return at && *at == ':' ? skip_one_space(at + 1) : NULL;
}

// `[3] ` from MPICH, or `[1,3]<stderr>:` from Open MPI. One starts each piece that a rank wrote.
static const char *scan_mpi_label(const char *at, size_t *rank) {
    if (*at != '[')
        return NULL;
    const char *end = scan_rank(at + 1, rank);
    if (end && *end == ']')
        return skip_one_space(end + 1);
    const char *const comma = at + strcspn(at, ", ]");
    end = *comma == ',' ? scan_rank(comma + 1, rank) : NULL;
    return end && (starts_with(end, "]<stderr>:") || starts_with(end, "]<stdout>:"))
               ? strchr(end, ':') + 1
               : NULL;
}

// perf names the signal in the language of its locale.
static bool names_signal(const char *words) {
    // clang-format off
    static const char *const signals[] = {
        "Segmentation fault", "Killed", "Aborted", "Terminated", "Bus error",
        "Illegal instruction", "Floating point exception", "Interrupt", "Hangup", "Quit",
        "Broken pipe", "Alarm clock", "Trace/breakpoint trap", "Bad system call",
        "CPU time limit exceeded", "File size limit exceeded", "User defined signal 1",
        "User defined signal 2", "Speicherzugriffsfehler", "Getötet", "Abgebrochen",
        "Erreur de segmentation", "Processus arrêté", "Abandon", "Violación de segmento",
        "Terminado", "Abortado", "Errore di segmentazione", "Ucciso", "Annullato",
        "Falha de segmentação", "Morto", "Ошибка сегментирования", "Убито",
        "Аварийный останов", "段错误", "已杀死", "已放弃", "強制終了", "中止",
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (*words == *signals[i] && starts_with(words, signals[i])) {
            const char *const rest = skip_spaces(words + strlen(signals[i]));
            if (!*rest || *rest == '(')
                return true;
        }
    return false;
}

enum failure {
    NO_FAILURE,
    PROGRAM_DIED, // perf outlived it, and has reported.
    RANK_LOST     // perf was killed too, or never ran.
};

// What a line from perf or from the launcher says of a rank's end.
static enum failure failure_in(const char *line) {
    if (strstr(line, "BAD TERMINATION OF ONE OF YOUR") || strstr(line, "exited on signal "))
        return RANK_LOST;
    if (strstr(line, "exited with non-zero status"))
        return PROGRAM_DIED;
    const char *const colon = strrchr(line, ':');
    if (!colon)
        return NO_FAILURE;
    if (strstr(line, "slurmstepd") && (strstr(line, " CANCELLED AT ") || strstr(line, "execve()")))
        return RANK_LOST;
    if (starts_with(line, "Workload failed:"))
        return RANK_LOST;
    if (strstr(line, "srun: error: ") && strstr(line, ": task"))
        return strstr(line, "Exited with exit code") ? PROGRAM_DIED : RANK_LOST;
    return colon > line && colon[1] == ' ' && names_signal(colon + 2) ? PROGRAM_DIED : NO_FAILURE;
}

// How many ranks the job had at least: 8 for "srun: error: node1: tasks 0,4-7: Killed"; else 0.
static size_t ranks_named_in(const char *line) {
    const char *at = strstr(line, "srun: error: ") ? after(line, ": task") : NULL;
    size_t ranks = 0;
    if (at && *at == 's')
        at = skip_spaces(at + 1);
    for (size_t rank; at && (at = scan_rank(at, &rank)); at += *at == ',' || *at == '-')
        ranks = rank + 1;
    return ranks;
}

// Reading a line allocates nothing but more room in these lists, each of which has a limit.
struct log_reader {
    struct totals totals;
    struct stream unlabelled;
    struct {
        struct stream *items; // By rank.
        size_t count, capacity;
    } ranks;
    // The first line to say that a program died, a rank was lost, or perf could not count.
    char died[QUOTE_LIMIT], lost[QUOTE_LIMIT], refusal[QUOTE_LIMIT];
    size_t named_ranks; // The most that srun's errors imply.
    // What the first report counted, and the first command that differs from it.
    char command[QUOTE_LIMIT], other_command[QUOTE_LIMIT];
};

static void quote_first(char *quote, const char *line) {
    if (!*quote)
        snprintf(quote, QUOTE_LIMIT, "%s", skip_spaces(line));
}

static void read_command(struct log_reader *job, const char *line) {
    static const char header[] = " Performance counter stats for '";
    const char *const command = starts_with(line, header) ? line + strlen(header) - 1 : "";
    if (!ends_with(command, "':") || strstr(command, "  ") || strstr(command, "''"))
        return;
    quote_first(job->command, command);
    if (strncmp(job->command, command, QUOTE_LIMIT - 1) != 0)
        quote_first(job->other_command, command);
}

static bool has_report(const struct log_reader *job, size_t rank) {
    return rank < job->ranks.count && job->ranks.items[rank].has_report;
}

static void read_whole_line(struct log_reader *job, struct stream *stream, const char *line) {
    const enum failure failure = failure_in(line);
    const size_t named = failure == NO_FAILURE ? 0 : ranks_named_in(line);
    job->named_ranks = named > job->named_ranks ? named : job->named_ranks;
    // srun's error about a rank comes after that rank's report, if there is one.
    const bool reported = named && has_report(job, named - 1);
    if (failure != NO_FAILURE)
        quote_first(failure == RANK_LOST && !reported ? job->lost : job->died, line);
    if (strstr(line, "perf_event_paranoid") || strstr(line, "event syntax error") ||
        strstr(line, "perf: command not found") || strstr(line, "perf not found"))
        quote_first(job->refusal, line);
    read_command(job, line);
    stream_read(stream, line, &job->totals);
}

static struct stream *stream_of(struct log_reader *job, size_t rank) {
    while (job->ranks.count <= rank)
        APPEND(struct stream, &job->ranks, (struct stream){0});
    job->ranks.items[rank].labelled = true;
    return &job->ranks.items[rank];
}

static void end_line(struct log_reader *job, struct stream *stream) {
    if (stream->partial_line.length > 0)
        read_whole_line(job, stream, stream->partial_line.chars);
    stream->partial_line.length = 0;
}

// Each piece joins its own rank's line. The line end belongs to the last.
static void read_mpi_pieces(struct log_reader *job, size_t rank, const char *piece) {
    for (;;) {
        struct stream *const stream = stream_of(job, rank);
        const char *end = piece, *next = NULL;
        while (*(end += strcspn(end, "[")) && !(next = scan_mpi_label(end, &rank)))
            end++;
        if (stream->partial_line.length < LINE_LIMIT)
            text_add(&stream->partial_line, piece, (size_t)(end - piece));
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

// Such as "1, 3". Labels count from 0, so a gap in them is a missing rank. So is the rank after the
// last one that reported, if any line has its label.
static const char *missing_ranks(const struct log_reader *job, size_t expected) {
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

#define warn(log, ...) strings_keep(&(log)->warnings, format_string(__VA_ARGS__))

// Returns whether any part of the job is missing.
static bool warn_of_gaps(const struct log_reader *job, size_t expected, struct perf_log *log) {
    const struct totals *const totals = &job->totals;
    const char *const missing = missing_ranks(job, expected);
    if (*missing)
        warn(log, "no report from rank %s; see what ended it, and run the job again", missing);
    else if (log->reports < expected)
        warn(log, "only %zu of %zu ranks reported; check the -n of srun or mpiexec", log->reports,
             expected);
    if (totals->headers > totals->footers)
        warn(log, "%zu of %zu reports %s cut short; let the job finish, and copy its whole log",
             totals->headers - totals->footers, totals->headers,
             totals->headers - totals->footers == 1 ? "was" : "were");
    else if (totals->dropped)
        warn(log,
             "torn or cut lines were left out; label the ranks with `srun -l` or `mpiexec -l`");
    if (*job->lost)
        warn(log, "a rank was lost: \"%s\"; fix that, and run the job again", job->lost);
    return log->warnings.count > 0;
}

// `perf stat srun ...` counts srun and its children. But the ranks are children of a daemon,
// perhaps on other nodes, and any that are the launcher's own end up in one sum. Returns whether it
// warned.
static bool warn_of_launcher(const struct log_reader *job, struct perf_log *log) {
    if (!*job->command)
        return false;
    const char *const program = copy_span(job->command + 1, strcspn(job->command + 1, " '"));
    const char *const name = base_name(program);
    const bool launcher = is_one_of(name, "srun salloc sbatch aprun jsrun ibrun orterun prterun") ||
                          starts_with(name, "mpiexec") || starts_with(name, "mpirun");
    if (launcher)
        warn(log,
             "perf counted %s itself, and not each rank; put the launcher first, as in "
             "`%s -n 4 perf stat PROGRAM`",
             name, starts_with(name, "s") ? "srun" : name);
    return launcher;
}

static void warn_of_several_jobs(const struct log_reader *job, size_t expected,
                                 struct perf_log *log) {
    static const char remedy[] = "give each job a file of its own";
    const struct totals *const totals = &job->totals;
    // Ranks share out the work, so they end together: 41 s beside 40 s is one job, and 80 s is not.
    // Their start-up times alone can differ by a second or two.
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

// Adds the warnings, and gives each event its status.
static void check_counts(const struct log_reader *job, size_t expected, struct perf_log *log) {
    bool gaps = warn_of_gaps(job, expected > job->named_ranks ? expected : job->named_ranks, log);
    gaps |= warn_of_launcher(job, log);
    if (*job->died)
        warn(log, "the program failed: \"%s\"; its counts are not those of a whole run", job->died);
    warn_of_several_jobs(job, expected, log);
    for (size_t i = 0; i < log->tallies.count; i++) {
        struct tally *const tally = &log->tallies.items[i];
        const bool short_of_ranks = tally->ranks < log->reports;
        if (tally->ranks == 0)
            tally->status = tally->supported ? COUNT_NOT_COUNTED : COUNT_NOT_SUPPORTED;
        else if (gaps || short_of_ranks)
            tally->status = COUNT_INCOMPLETE;
        else if (*job->died)
            tally->status = COUNT_FAILED;
        else if (tally->scaled || (tally->rejoined && job->totals.stray_share))
            tally->status = COUNT_SCALED;
        if (tally->ranks > 0 && short_of_ranks && !gaps)
            warn(log, "only %zu of %zu reports have a count of %s; its sum leaves the rest out",
                 tally->ranks, log->reports, tally->event.name);
    }
}

static bool require_counts(const struct log_reader *job, bool binary, const char **error) {
    const struct totals *const totals = &job->totals;
    const char *const quote = *job->refusal ? job->refusal : *job->lost ? job->lost : job->died;
    if (totals->layout)
        return set_error(
            error, "the layout of `perf stat %s` is not supported; run perf without that flag",
            totals->layout);
    if (totals->tallies.overflowed)
        return set_error(error, "it has more than %d events; name fewer with -e", EVENT_LIMIT);
    if (totals->tallies.count > 0)
        return true;
    if (totals->dropped || totals->headers > totals->footers)
        return set_error(error, "every report is torn or cut short; let the job finish, and label "
                                "its ranks with `srun -l` or `mpiexec -l`");
    if (totals->headers)
        return set_error(error, "its reports have no counts; `perf stat --metric-only` and "
                                "`--null` are not supported, so run perf without them");
    if (*quote)
        return set_error(error,
                         "no perf stat report, as the job failed: \"%s\"; check that perf is "
                         "installed and allowed on the node (`srun perf stat true`)",
                         quote);
    if (binary)
        return set_error(error, "it is a binary file; give the text that `perf stat` prints");
    return set_error(error, "no perf stat report with counts (--metric-only has none); perf writes "
                            "to stderr, so save it with `2> FILE`, or give the job's error file");
}

bool perf_log_read(FILE *file, size_t ranks, struct perf_log *log, const char **error) {
    *log = (struct perf_log){0};
    struct log_reader job = {0};
    struct line_reader reader = {.file = file, .limit = LINE_LIMIT};
    while (!job.totals.layout && next_line(&reader))
        if (reader.line.length > 0)
            read_line(&job, reader.line.chars);
    if (ferror(file))
        return set_error(error, "cannot read it: %s; give a log file", strerror(errno));
    for (size_t rank = 0; rank < job.ranks.count; rank++) {
        end_line(&job, &job.ranks.items[rank]);
        stream_close_reports(&job.ranks.items[rank], &job.totals);
    }
    stream_close_reports(&job.unlabelled, &job.totals);

    struct tallies *const tallies = &job.totals.tallies;
    tally_drop_cut_names(tallies, job.totals.headers - job.totals.footers);
    size_t reports = job.totals.headers; // CSV and JSON have no headers.
    for (size_t i = 0; i < tallies->count; i++)
        if (tallies->items[i].reports > reports)
            reports = tallies->items[i].reports;
    tally_qualify_names(tallies);
    tally_join_modifiers(tallies, reports);
    if (!require_counts(&job, reader.binary, error))
        return false;
    *log = (struct perf_log){.tallies = *tallies, .reports = reports};
    check_counts(&job, ranks, log);
    return true;
}
