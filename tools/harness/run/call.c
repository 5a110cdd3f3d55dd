// Calling a variant, and checking what it did.
//
// A fast wrong answer is worth nothing, so no variant is timed before one call of it is checked:
// the lab's `expect` computes the result in the plainest way, and the variant must agree.
//
//     expected = check_prepare(i, data);        // Runs expect, and leaves `out` as new.
//     variant_begins(i, data->n);
//     check_finish(i, data, call_of(i)(data), expected);
//
// The timed calls that follow are too many to check in full. Each sample's last call must return
// what the checked call did, and that costs one comparison:
//
//     turn_begins(i, data);
//     prepare_call(i, data);                    // Before each call, if needs_preparing(i).
//     variant_begins(i, data->n);
//     calls_end(i, data, call_of(i)(data));
//
// A variant that fails either test ends this process, and run/supervise.c carries on without it.
//
#include "harness/run/call.h"

#include "base/machine.h"
#include "base/number.h"
#include "harness/data/workload.h"
#include "harness/run/cpu_state.h"
#include "harness/run/crew.h"
#include "harness/run/relaunch.h"

#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

bool lab_made_real;

// Rounding moves a sum of 10^10 doubles by about a part in 10^11.
static const double usual_tolerance = 1e-9;

// What the latest check of each variant found.
static struct check checks[LAB_MAX_VARIANTS];

static size_t variant_in_hand; // For the two functions below, which are called as a variant is.
static uint64_t usual_control; // The floating-point control that the lab's fill and reset left.
static bool is_forked_copy;

// The process checks its own result, and says by its exit status whether it was right.
static uint64_t call_as_process(const struct lab_data *data) {
    struct job job = {.n = data->n, .parameter = data->parameter, .seed = data->seed};
    job.chosen[variant_in_hand] = true;
    struct strings command = relaunch_command(&(struct orders){.purpose = AS_WHOLE_PROCESS}, &job);
    strings_keep(&command, NULL);
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, command.items[0], NULL, NULL, command.items, (char *[]){NULL}) == 0)
        waitpid(child, &status, 0);
    strings_free(&command);
    return status == 0 ? checks[variant_in_hand].expected : ~checks[variant_in_hand].expected;
}

static uint64_t call_on_threads(const struct lab_data *data) {
    return crew_call(&lab.variants[variant_in_hand], data, checks[variant_in_hand].real);
}

lab_function *call_of(size_t variant) {
    variant_in_hand = variant;
    if (lab.variants[variant].threads > 1)
        return call_on_threads;
    // Under an emulator, the system may be unable to start a program of the emulated kind.
    if (lab.variants[variant].scope == LAB_PROCESS && !emulator_name())
        return call_as_process;
    return lab.variants[variant].run;
}

uint64_t call_nothing(const struct lab_data *data) {
    return data->n;
}

static void run_reset(const struct lab_data *data) {
    if (lab.reset) {
        lab_code_begins(IN_RESET, data->n);
        lab.reset(data);
        lab_code_ends();
    }
    usual_control = float_control();
}

bool needs_preparing(size_t variant) {
    return lab.reset || lab.variants[variant].scope != LAB_WARM_CALL;
}

void prepare_call(size_t variant, const struct lab_data *data) {
    if (lab.variants[variant].scope != LAB_WARM_CALL)
        workload_unmap(data);
    run_reset(data);
}

void prepare_clean_call(size_t variant, const struct lab_data *data) {
    if (lab.variants[variant].scope == LAB_WARM_CALL)
        workload_clear(data);
    prepare_call(variant, data);
}

// A variant on fresh pages may have left some of `out` unmapped, and the next must not pay for it.
void turn_begins(size_t variant, const struct lab_data *data) {
    bool any_fresh = false;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++)
        any_fresh |= lab.variants[i].scope != LAB_WARM_CALL;
    if (any_fresh && lab.variants[variant].scope == LAB_WARM_CALL)
        workload_clear(data);
}

// An expect may use `out` as a variant does, so each of the two finds it as new.
uint64_t check_prepare(size_t variant, const struct lab_data *data) {
    if (lab.variants[variant].expect) {
        prepare_clean_call(variant, data);
        lab_made_real = false;
        lab_code_begins(IN_EXPECT, data->n);
        checks[variant].expected = lab.variants[variant].expect(data);
        lab_code_ends();
        checks[variant].real = lab_made_real;
    }
    prepare_clean_call(variant, data);
    return checks[variant].expected;
}

uint64_t expected_of(size_t variant) {
    return checks[variant].expected;
}

static void note_fork(void) {
    is_forked_copy = true;
}

void end_forked_copies(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

struct fault tidy_after_call(void) {
    if (is_forked_copy)
        _exit(STATUS_OK);
    return (struct fault){.kind = restore_cpu_state(usual_control) ? FAULT_DAMAGED : FAULT_NONE};
}

static void end_on_fault(struct fault fault) {
    if (fault.kind != FAULT_NONE)
        variant_fails(fault);
}

lab_function *digest_of(size_t variant) {
    return lab.variants[variant].digest ? lab.variants[variant].digest : lab.digest;
}

uint64_t answer_of(size_t variant, const struct lab_data *data, uint64_t result) {
    end_on_fault(tidy_after_call());
    return digest_of(variant) ? digest_of(variant)(data) : result;
}

struct fault compare_answers(size_t variant, uint64_t got, uint64_t expected) {
    const bool real = checks[variant].real;
    const double tolerance = lab.tolerance > 0 ? lab.tolerance : usual_tolerance;
    if (got == expected || !lab.variants[variant].expect ||
        (real && fabs(real_of(got) - real_of(expected)) <= tolerance * fabs(real_of(expected))))
        return (struct fault){.kind = FAULT_NONE};
    return (struct fault){.kind = FAULT_WRONG, .got = got, .expected = expected, .real = real};
}

static void end_unless_same(size_t variant, uint64_t got, uint64_t expected) {
    end_on_fault(compare_answers(variant, got, expected));
    lab_code_ends();
}

void check_finish(size_t variant, const struct lab_data *data, uint64_t result, uint64_t expected) {
    end_unless_same(variant, answer_of(variant, data, result), expected);
    checks[variant].returned = result;
}

void check_recall(size_t variant, const struct lab_data *data, struct check known) {
    checks[variant] = known;
    prepare_clean_call(variant, data);
}

struct check check_confirm(size_t variant, const struct lab_data *data, uint64_t result) {
    const uint64_t answer = answer_of(variant, data, result);
    // A lab whose fill calls rand() may have other input in this round, so expect has the last
    // word.
    if (compare_answers(variant, answer, checks[variant].expected).kind != FAULT_NONE)
        check_prepare(variant, data);
    end_unless_same(variant, answer, checks[variant].expected);
    checks[variant].returned = result;
    return checks[variant];
}

void calls_end(size_t variant, const struct lab_data *data, uint64_t result) {
    (void)data;
    end_on_fault(tidy_after_call());
    end_unless_same(variant, result, checks[variant].returned);
}
