#include "cli/commands/commands.h"

#include "base/number.h"
#include "base/table.h"
#include "cli/counters/view.h"
#include "cli/note/evidence.h"
#include "cli/note/transcript.h"

#include <unistd.h>

static const char help[] =
    "usage: tools/lab counters [FILE...] [--ranks N] [--csv] [--note NN]\n"
    "\n"
    "Reads what `perf stat` printed on any machine, and gives each event's sum, mean\n"
    "and range over the ranks. A file is one job. With `-` or no file it reads stdin.\n"
    "\n"
    "  --ranks N  how many ranks the job had, so that a silent one is noticed\n"
    "  --csv      print file,event,ranks,sum,mean,min,max,status\n"
    "  --note NN  also put the tables in your note for that lab, as evidence\n"
    "\n"
    "example: tools/lab counters rowwise.err tiled.err --ranks 20\n";

struct request {
    struct strings files;
    size_t ranks;
    struct lab_folder lab;
    bool csv, note, help;
};

static struct request parse_request(struct flags flags) {
    struct request request = {0};
    const char *word;
    while (*flags.next) {
        if (take_help(&flags)) {
            request.help = true;
        } else if (take_flag(&flags, "--csv")) {
            request.csv = true;
        } else if (take_value(&flags, "--note", "09", &word)) {
            if (!(request.note = course_find(word, &request.lab)))
                fail(STATUS_USAGE, "--note takes a lab, not '%s'; the labs are %s", word,
                     course_numbers());
        } else if (take_value(&flags, "--ranks", "20", &word)) {
            if (!parse_size(word, &request.ranks))
                fail(STATUS_USAGE, "--ranks takes a whole number above 0, not '%s'", word);
        } else if (take_flag(&flags, "-")) {
            strings_add(&request.files, "-");
        } else if (take_word(&flags, &word)) {
            strings_add(&request.files, word);
        } else {
            fail(STATUS_USAGE,
                 "unknown flag '%s'; the flags are --ranks N, --csv, --note NN and --help",
                 *flags.next);
        }
    }
    if (request.files.count == 0 && !request.help && isatty(STDIN_FILENO))
        fail(STATUS_USAGE, "name a file of perf stat's output, or pipe one in");
    if (request.files.count == 0)
        strings_add(&request.files, "-");
    return request;
}

static struct perf_log read_log(const char *path, size_t ranks) {
    FILE *const file = same(path, "-") ? stdin : fopen(path, "rb");
    if (!file)
        return (struct perf_log){
            .error = format_string("cannot read it: %s; check the path", strerror(errno))};
    const struct perf_log log = perf_log_read(file, ranks);
    if (file != stdin)
        fclose(file);
    return log;
}

// A section for each file, so that reading a file again replaces only its own.
static void add_to_note(const struct perf_log *log, const char *name,
                        const struct lab_folder *lab) {
    struct transcript transcript;
    transcript_begin(&transcript);
    print_counts(log, base_name(name), transcript.file);
    for (size_t i = 0; i < log->warnings.count; i++)
        print_wrapped(transcript.file, "warning: ", log->warnings.items[i]);
    char *const title = format_string("Counters from %s", name);
    transcript_to_note(&transcript, lab, title, NULL);
    free(title);
}

enum status run_counters(char *const *arguments) {
    struct flags flags = {arguments};
    struct request request = parse_request(flags);
    enum status status = STATUS_OK;
    if (request.note && !request.help)
        note_require_predictions(&request.lab);
    if (request.help)
        fputs(help, stdout);
    else if (request.csv)
        write_counts_header(stdout);
    for (size_t i = 0, shown = 0; !request.help && i < request.files.count; i++) {
        const char *const path = request.files.items[i];
        const char *const name = same(path, "-") ? "stdin" : path;
        struct perf_log log = read_log(path, request.ranks);
        if (request.csv) {
            write_counts_csv(&log, name, stdout);
        } else if (!log.error) {
            fputs(shown++ ? "\n" : "", stdout);
            print_counts(&log, name, stdout);
        }
        for (size_t j = 0; j < log.warnings.count; j++)
            complain("warning: %s: %s", name, log.warnings.items[j]);
        if (log.error) {
            complain("%s: %s", name, log.error);
            status = STATUS_FAILED;
        } else if (request.note) {
            add_to_note(&log, name, &request.lab);
        }
        perf_log_free(&log);
    }
    strings_free(&request.files);
    return status;
}
