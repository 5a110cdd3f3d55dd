// tools/lab measure: times and compares the functions of a user's own C files.
#include "base/files.h"
#include "base/number.h"
#include "base/process.h"
#include "cli/chart/lab_plot.h"
#include "cli/chart/sweep_chart.h"
#include "cli/commands/commands.h"
#include "cli/measure/own_binary.h"
#include "cli/measure/own_fault.h"
#include "cli/measure/own_loops.h"
#include "cli/measure/workshop.h"

static const char help[] =
    "usage: tools/lab measure FILE.c... [n] [--csv] [--sweep [-o FILE]] [--no-counts]\n"
    "           [--variant NAME] [-- CFLAGS]\n"
    "\n"
    "Times each `uint64_t measure_NAME(size_t n)` in your C files, as a lab's variant\n"
    "called NAME. Two more functions are optional, and are not timed:\n"
    "`void lab_setup(size_t n)` runs first, and `void lab_reset(size_t n)` before each\n"
    "call. The files are compiled with -O2 and CFLAGS, which may name libraries.\n"
    "\n"
    "  n               what each function is given (default 1000); 64K is 65536\n"
    "  --csv           print the columns that the labs print\n"
    "  --sweep         double n from 16 up to n, or to 1M, and plot the result\n"
    "  -o FILE         where the plot goes (default: the course's bin/measure.svg)\n"
    "  --no-counts     measure time only, without misses and mispredicts\n"
    "  --variant NAME  measure this function only; repeat it for several\n"
    "\n"
    "example: tools/lab measure mine.c 64K -- -O3\n";

struct request {
    struct strings paths, compiler_flags;
    struct strings arguments; // For the binary.
    const char *size, *svg_path;
    bool csv, sweep, help;
};

static void add_word(struct request *request, const char *word) {
    size_t n;
    if (ends_with(word, ".c") && !file_exists(word))
        fail(STATUS_USAGE, "there is no file %s", word);
    if (ends_with(word, ".c")) {
        if (!strings_has(&request->paths, word))
            strings_add(&request->paths, word);
    } else if (!parse_size(word, &n)) {
        fail(STATUS_USAGE,
             "'%s' is neither a .c file nor a size such as 1000 or 64K; objects and libraries go "
             "after --",
             word);
    } else if (request->size) {
        fail(STATUS_USAGE, "got both '%s' and '%s'; give one size, or --sweep", request->size,
             word);
    } else {
        strings_add(&request->arguments, request->size = word);
    }
}

static struct request parse_request(struct flags flags) {
    struct request request = {0};
    while (*flags.next && !take_flag(&flags, "--")) {
        const char *word = *flags.next;
        request.csv |= same(word, "--csv");
        request.sweep |= same(word, "--sweep");
        if (take_help(&flags))
            request.help = true;
        else if (take_flag(&flags, "--csv") || take_flag(&flags, "--sweep") ||
                 take_flag(&flags, "--no-counts"))
            strings_add(&request.arguments, word);
        else if (take_value(&flags, "--variant", "sum", &word))
            strings_keep(&request.arguments,
                         format_string("--variant=%s", starts_with(word, MEASURED_PREFIX)
                                                           ? word + sizeof MEASURED_PREFIX - 1
                                                           : word));
        else if (take_value(&flags, "-o", "plot.svg", &word))
            request.svg_path = word;
        else if (take_word(&flags, &word))
            add_word(&request, word);
        else
            fail(STATUS_USAGE,
                 "unknown flag '%s'; the flags are --csv, --sweep, -o FILE, --no-counts, --variant "
                 "NAME and --help, and the compiler's go after --",
                 word);
    }
    while (*flags.next)
        strings_add(&request.compiler_flags, *flags.next++);
    return request;
}

// The binary prints the table and its own messages. Returns its status.
static enum status run_binary(const char *binary, const struct request *request,
                              struct run_report *report) {
    char *const report_path = workshop_path("report");
    struct strings command = {0};
    strings_add(&command, binary);
    add_arguments(&command, &request->arguments);
    strings_keep(&command, format_string("--report=%s", report_path));
    strings_keep(&command, NULL);
    // A lab waits up to 2 s for a quiet core. With the build, a quick look should take no more.
    if (strings_has(&request->arguments, "--no-counts"))
        setenv("LAB_PATIENCE", "0.8", 0);
    const int status = run_attached((const char *const *)command.items);
    char *const text = read_text(report_path, NULL);
    const bool reported = run_report_read(text ? text : "", report);
    if (status < 0 || status > STATUS_USAGE)
        complain(
            "the program ended before it could measure; look at what runs before main, such as "
            "a constructor or the loading of a library");
    free(text);
    free(report_path);
    strings_free(&command);
    return status == STATUS_USAGE    ? STATUS_USAGE
           : status == 0 && reported ? STATUS_OK
                                     : STATUS_FAILED;
}

static bool plot(const struct run_report *report, const struct request *request) {
    char *const usual = format_string("%s/bin/measure.svg", course_root());
    if (!request->csv)
        printf("\n");
    const bool drawn = draw_sweep(report, NULL, request->svg_path ? request->svg_path : usual,
                                  request->csv ? NULL : stdout);
    free(usual);
    return drawn;
}

static enum status measure(const struct request *request) {
    if (request->paths.count == 0)
        fail(STATUS_USAGE,
             "measure what? Give a C file that has a `uint64_t measure_NAME(size_t n)`");
    if (request->svg_path && !request->sweep)
        fail(STATUS_USAGE, "-o names the plot of a sweep; add --sweep");
    if (request->svg_path && ends_with(request->svg_path, ".c"))
        fail(STATUS_USAGE, "-o would write the plot over %s; give it a name such as plot.svg",
             request->svg_path);
    if (request->svg_path)
        check_plot_folder(request->svg_path);
    struct own_code code = own_code_compile(&request->paths, &request->compiler_flags);
    char *const binary = own_binary_build(&code);
    struct run_report report = {0};
    enum status status = run_binary(binary, request, &report);
    for (size_t i = 0; i < report.faults.count; i++)
        locate_fault(&code, &report.faults.items[i]);
    if (report.results.count > 0 && !request->csv)
        print_own_bounds(&code, &report.results);
    if (report.results.count > 0 && request->sweep && !plot(&report, request))
        status = STATUS_FAILED;
    fflush(stdout);
    warn_of_emptied(&code, &report.results);
    run_report_free(&report);
    free(binary);
    own_code_free(&code);
    return status;
}

enum status run_measure(char *const *arguments) {
    struct flags flags = {arguments};
    set_program_name("measure");
    struct request request = parse_request(flags);
    if (request.help)
        fputs(help, stdout);
    const enum status status = request.help ? STATUS_OK : measure(&request);
    strings_free(&request.paths);
    strings_free(&request.compiler_flags);
    strings_free(&request.arguments);
    return status;
}
