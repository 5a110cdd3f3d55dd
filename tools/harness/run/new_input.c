// Does `yours` compute its answer, or only remember it?
//
// Timing repeats one call thousands of times on one input. A function that kept its answer in a
// `static` would pass every check, and seem to cost nothing. So afterwards the harness puts new
// random input in the same arrays, and calls `yours` again.
//
// - If the memory is keyed on n or on a pointer, the old answer comes back, and it is wrong.
// - If it is keyed on the data, such as on a hash, the answer is right but had to be computed. So
//   each new input is drawn twice, and one call is timed on each drawing. The caches are the same
//   for both calls. Honest code takes as long both times; code that remembers is fast the second
//   time.
//
// A `static` scratch buffer, or a table that does not depend on the input, changes neither test.
#include "harness/run/new_input.h"

#include "base/gauge.h"
#include "harness/data/workload.h"
#include "harness/request/availability.h"
#include "harness/request/identity.h"
#include "harness/run/call.h"
#include "harness/run/crew.h"

// To pass, remembering must cost less than the goal, and computing costs more than the goal, so
// computing as well more than doubles the time. The clock's own noise is under 300 ns.
static const double telling_ratio = 1.7, telling_ns = 300;
// A round scores +1 if it is telling, and -1 if not. Were noise to make a quarter of honest code's
// rounds telling, its score would reach 10 before -3 once in 60,000 runs.
enum { SCORE_TO_BLAME = 10, SCORE_TO_CLEAR = -3 };
// One call on new input that is this near the measured cost shows that the cost is real. That is
// the usual case, so a lab whose input is slow to make seldom makes it more than once.
static const double near_measured = 1.5;
// A call that is this slow on the input that it knows best is remembering nothing worth having.
static const double slowest_suspect_ns = 100e6;

// A branch predictor remembers too, and on a small input it can halve an honest second call. It has
// room for some tens of thousands of outcomes, and these random ones push the others out.
static void confuse_predictor(void) {
    static uint64_t state;
    volatile unsigned taken = 0;
    for (int word = 0; word < 2048; word++)
        for (uint64_t bits = next_random(&state); bits; bits >>= 1)
            if (bits & 1)
                taken++;
}

static void require_right(size_t variant, uint64_t got, uint64_t expected, uint64_t old_answer) {
    const struct fault wrong = compare_answers(variant, got, expected);
    if (wrong.kind == FAULT_NONE)
        return;
    const bool old = compare_answers(variant, got, old_answer).kind == FAULT_NONE;
    variant_fails(old ? (struct fault){.kind = FAULT_REMEMBERED} : wrong);
}

// Returns the call's nanoseconds. Running expect just before it also brings the input into the
// caches.
static double call_on_draw(size_t variant, const struct lab_data *data, size_t round,
                           uint64_t old_answer) {
    workload_redraw(data, round);
    confuse_predictor();
    const uint64_t expected = check_prepare(variant, data);
    variant_begins(variant, data->n);
    now_ns(); // The clock's own code is cold too.
    const double start = now_ns();
    const uint64_t result = call_of(variant)(data);
    const double ns = now_ns() - start;
    require_right(variant, answer_of(variant, data, result), expected, old_answer);
    lab_code_ends();
    return ns;
}

static double measured_ns(size_t variant, size_t n) {
    const struct round *const round = &board->report.round;
    return round->costs[variant].ns * workload_elements(n) / round->conditions.elements;
}

static bool is_suspect(const struct job *job, size_t variant) {
    return variant < LAB_MAX_VARIANTS && job->chosen[variant] && !job->brief &&
           lab.variants[variant].expect && lab.variants[variant].scope != LAB_PROCESS &&
           !(measured_ns(variant, job->n) > slowest_suspect_ns);
}

void check_new_inputs(const struct job *job, const struct lab_data *data) {
    const size_t yours = variant_named("yours"), granule = lab.granule ? lab.granule : 1;
    if (!is_suspect(job, yours))
        return;
    const uint64_t old_answer = expected_of(yours);
    if (job->untimed) {
        call_on_draw(yours, data, 1, old_answer);
        return;
    }
    const struct job alone = job_of_one(job, yours);
    crew_start(&alone);         // It ends with this process.
    bool needs_other_n = false; // In some labs the answer depends on n alone.
    double slowdown = INFINITY;
    int score = 0;
    for (size_t round = 1; score < SCORE_TO_BLAME; round++) {
        struct job smaller = *job;
        smaller.n -= round * granule;
        if (needs_other_n && (job->n <= round * granule || !can_run_at(yours, smaller.n)))
            return;
        const struct lab_data *const used = needs_other_n ? workload_create(&smaller) : data;
        const double new_ns = call_on_draw(yours, used, round, old_answer);
        if (round == 1 && expected_of(yours) == old_answer) {
            needs_other_n = true;
            continue;
        }
        if (new_ns < near_measured * measured_ns(yours, used->n))
            return;
        const double seen_ns = call_on_draw(yours, used, round, old_answer),
                     ratio = new_ns / seen_ns;
        if (used != data)
            workload_destroy(used);
        const bool telling = ratio > telling_ratio && new_ns - seen_ns > telling_ns;
        score += telling ? 1 : -1;
        slowdown = telling ? fmin(slowdown, ratio) : slowdown;
        if (score <= SCORE_TO_CLEAR)
            return;
    }
    board->n = job->n;
    variant_fails((struct fault){.kind = FAULT_REMEMBERED, .slowdown = slowdown});
}
