// Every lab binary starts here, and main() is the harness's table of contents: each line names the
// file that does the work. README.md follows one run through them.
#include "base/cores.h"
#include "harness/report/faults.h"
#include "harness/report/progress.h"
#include "harness/report/record.h"
#include "harness/report/run_table.h"
#include "harness/report/sweep_table.h"
#include "harness/report/warnings.h"
#include "harness/request/describe.h"
#include "harness/request/hooks.h"
#include "harness/request/identity.h"
#include "harness/request/validate.h"
#include "harness/run/apart.h"
#include "harness/run/debug.h"
#include "harness/run/relaunch.h"
#include "harness/run/relaunched.h"
#include "harness/run/supervise.h"
#include "harness/run/verify.h"

// The usual run: all variants at one size.
static bool measure_once(const struct options *options) {
    struct counting_plan plan = plan_counting(options); // count/plan.c: counters or valgrind?
    struct job job = options->job;
    job.simulated_n = options->request.n_given ? job.n : quick_size(job.n, &plan, QUICK_ELEMENTS);
    struct experiment done = experiment_time(job, &plan); // run/experiment.c: check, time
    experiment_simulate(&done, &plan);           // Adds the counts that the hardware did not give.
    show_experiment(&done, &plan, options->csv); // report/run_table.c: the table or the CSV
    results_free(&done.results);
    const bool failed = report_faults(done.outcome.faults); // report/faults.c
    return finish_counting(&plan) && !failed;
}

// --sweep: the same at each size, or at each value of the lab's parameter.
static bool measure_sweep(const struct options *options) {
    struct counting_plan plan = plan_counting(options);
    struct sweep sweep = run_sweep(options, &plan); // run/sweep.c
    show_sweep(&sweep, &plan, options->csv);        // report/sweep_table.c
    sweep_free(&sweep);
    const bool failed = report_faults(sweep.faults);
    return finish_counting(&plan) && !failed;
}

// Returns whether all went well.
static bool act(const struct options *options) {
    switch (options->action) {
    case ACTION_MEASURE: return measure_once(options);
    case ACTION_SWEEP: return measure_sweep(options);
    case ACTION_VERIFY: return run_verify(&options->job); // run/verify.c
    case ACTION_APART: return run_apart(&options->job);   // run/apart.c
    case ACTION_DEBUG: return run_debug(&options->job);   // run/debug.c
    case ACTION_DESCRIBE: print_description(); break;     // request/describe.c
    case ACTION_OWN_COMMAND: options->request.command(); break;
    }
    return true;
}

int main(int count, char **arguments) {
    (void)count;
    set_program_name(lab.own_code ? "measure" : lab_name); // The start of every message.
    arguments = remember_command(arguments);               // run/relaunch.c
    plug_in_kits(); // kit/kits.c: the extras that this lab asks for, such as ranks
    if (is_relaunch(arguments))
        obey_relaunch(arguments); // run/relaunched.c: we are valgrind's copy. It does not return.

    hold_standard_streams(); // base/error.c
    progress_start();        // report/progress.c
    ask_for_fast_core();     // base/cores.c
    validate_descriptor();   // request/validate.c: is `lab` complete?

    struct options options;
    read_options(arguments, &options); // request/options.c: the size, the variants, the action
    if (is_fresh_round())
        resume_round(); // run/supervise.c: we are one round of a run. It does not return.
    const bool succeeded = act(&options);
    if (this_run.emulated && options.action != ACTION_VERIFY)
        report_emulator(); // report/warnings.c
    if (options.report_path) {
        record_description();              // request/describe.c
        record_write(options.report_path); // report/record.c: the same findings, for tools/lab
    }
    return (int)finish_output(succeeded ? STATUS_OK : STATUS_FAILED);
}
