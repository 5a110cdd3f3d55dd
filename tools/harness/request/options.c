// From the command line to a job.
//
// `bin/08 128 --tile 8 --csv` becomes: measure, at n = 128 and parameter 8, every variant that can
// run here, and print CSV. Whatever is wrong with a command line is refused here, with exit status
// 2, before any memory is touched.
#include "harness/request/options.h"

#include "base/machine.h"
#include "base/number.h"
#include "base/table.h"
#include "base/version.h"
#include "harness/count/geometry.h"
#include "harness/data/workload.h"
#include "harness/report/record.h"
#include "harness/request/availability.h"
#include "harness/request/help.h"
#include "harness/request/hooks.h"
#include "harness/request/identity.h"
#include "harness/request/menu.h"
#include "harness/request/validate.h"
#include "harness/run/relaunch.h"

static size_t find_variant(const char *name) {
    if (variant_named(name) < LAB_MAX_VARIANTS)
        return variant_named(name);
    struct strings names = {0};
    for (size_t i = 0; i < variant_count(); i++)
        strings_add(&names, lab.variants[i].name);
    fail(STATUS_USAGE, "no variant '%s'; the variants are %s", name, strings_join(&names, ", "));
}

// Returns the size as it was typed, or NULL. The menu keeps the flags' values.
static const char *take_arguments(struct flags flags, struct job *job) {
    const char *size = NULL, *word;
    while (*flags.next) {
        if (take_help(&flags)) {
            print_help();
            exit((int)finish_output(STATUS_OK));
        } else if (take_flag(&flags, "--version")) {
            puts(COURSE_VERSION);
            exit((int)finish_output(STATUS_OK));
        } else if (take_value(&flags, "--variant", lab.variants[0].name, &word)) {
            job->chosen[find_variant(word)] = true;
        } else if (menu_take(&flags)) {
            continue;
        } else if (!take_word(&flags, &word)) {
            fail(STATUS_USAGE, "unknown flag '%s'; the flags are %s and --help", *flags.next,
                 menu_summary());
        } else if (size) {
            fail(STATUS_USAGE,
                 "got both '%s' and '%s'; give one size, and name a variant with --variant NAME",
                 size, word);
        } else {
            size = word;
        }
    }
    return size;
}

static enum counting choose_counting(struct cache *cache) {
    const char *const typed = lab_flag("--cache");
    const char *const flaw = typed ? geometry_parse(typed, cache) : NULL;
    if (flaw)
        fail(STATUS_USAGE, "bad cache '%s'; %s", typed, flaw);
    const bool simulate = typed || lab_flag("--simulate");
    if (simulate && lab_flag("--no-counts"))
        fail(STATUS_USAGE, "--no-counts leaves nothing to simulate; give it or --simulate");
    return simulate ? COUNT_SIMULATED : lab_flag("--no-counts") ? COUNT_NOTHING : COUNT_AS_NEEDED;
}

static enum action choose_action(const struct options *options) {
    static const struct {
        const char *flag;
        enum action action;
    } untimed[] = {
        {"--verify", ACTION_VERIFY}, {"--apart", ACTION_APART}, {"--debug", ACTION_DEBUG}};
    if (lab_flag("--sweep") && lab.sweep.to == 0)
        fail(STATUS_USAGE, "this lab has no sweep; give one size at a time");
    enum action action = lab_flag("--sweep") ? ACTION_SWEEP : ACTION_MEASURE;
    for (size_t i = 0; i < COUNT_OF(untimed); i++) {
        if (!lab_flag(untimed[i].flag))
            continue;
        if (action != ACTION_MEASURE || options->csv || options->counting == COUNT_SIMULATED)
            fail(STATUS_USAGE, "%s measures nothing; give it only a size and the variants",
                 untimed[i].flag);
        action = untimed[i].action;
    }
    return action;
}

static size_t choose_parameter(enum action action) {
    const char *const typed = lab_flag(parameter_flag());
    size_t value = lab.parameter.preset;
    if (typed && (!parse_count(typed, &value) || !parameter_allows(value)))
        fail(STATUS_USAGE, "bad %s '%s'; give %s, such as %zu", lab.parameter.name, typed,
             parameter_range(), lab.parameter.preset);
    if (typed && action == ACTION_SWEEP)
        fail(STATUS_USAGE, "--sweep tries every %s; give it or %s", lab.parameter.name,
             parameter_flag());
    return value;
}

void refuse_unless_room(size_t n) {
    const size_t largest = workload_largest_size();
    const double bytes = workload_bytes(n), room = workload_room();
    if (bytes > room && largest == 0)
        fail(STATUS_FAILED,
             "no memory can be spared, even for n = 1; close other programs, or raise `ulimit -v`");
    if (bytes > room)
        fail(STATUS_USAGE, "size %zu needs %s of memory and %s can be spared; give 1 to %zu", n,
             format_bytes(bytes).text, format_bytes(room).text, largest);
}

static void refuse_if_too_large(const struct options *options) {
    const size_t n = options->job.n, largest = workload_largest_size();
    refuse_unless_room(n);
    if (!(workload_elements(n) > 0))
        fail(STATUS_FAILED,
             "the descriptor's shape gives no elements at n = %zu; set .elements there", n);
    if (n > largest)
        fail(STATUS_USAGE, "size %zu would run for hours; give 1 to %zu", n, largest);
    const double most = MOST_ELEMENTS / workload_elements(n);
    if (lab.parameter.scales_flops && (double)options->job.parameter > most)
        fail(STATUS_USAGE,
             "%s %zu would run for hours at n = %zu; give up to %.0f, or a smaller size",
             parameter_flag(), options->job.parameter, n, most);
}

void read_options(char *const *arguments, struct options *options) {
    *options = (struct options){.action = ACTION_DESCRIBE};
    struct lab_request *const request = &options->request;
    struct job *const job = &options->job;
    offer_harness_flags();
    const char *const size = take_arguments((struct flags){arguments}, job);
    options->report_path = lab_flag("--report");
    if (lab_flag("--describe"))
        return;
    if (missing_vectors)
        fprintf(stderr, "note: this CPU lacks %s, so a plain build runs in place of bin/%s.s.\n",
                missing_vectors, own_name());

    options->csv = lab_flag("--csv");
    options->counting = choose_counting(&options->cache);
    options->action = choose_action(options);
    job->parameter = choose_parameter(options->action);
    request->n_given = size;
    if (!size)
        request->n = default_size();
    else if (!parse_size(size, &request->n))
        fail(STATUS_USAGE, "bad size '%s'; give a whole number from 1 to %zu, such as 1000 or 64K",
             size, workload_largest_size() ? workload_largest_size() : default_size());

    hooks_start(request);
    if (request->command && (options->action != ACTION_MEASURE || options->csv))
        fail(STATUS_USAGE, "that flag is a command of this lab's own; give it without --csv, "
                           "--sweep, --verify, --apart and --debug");
    options->action = request->command ? ACTION_OWN_COMMAND : options->action;
    job->n = request->n;
    job->seed = request->seed;
    if (request->command)
        return;
    refuse_if_too_large(options);

    if (options->action == ACTION_DEBUG && !job_has_variants(job) &&
        variant_named("yours") < LAB_MAX_VARIANTS)
        job->chosen[variant_named("yours")] = true;
    choose_variants(job);
    if (options->action != ACTION_SWEEP)
        drop_for_size(job, false);
    this_run.n = job->n;
    this_run.parameter = job->parameter;
    this_run.seed = job->seed;
    this_run.bytes_touched = workload_touched(job->n);
    this_run.emulated = emulator_name();
    subtitle = request->subtitle;
}
