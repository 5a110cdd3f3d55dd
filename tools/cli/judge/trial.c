// One run can mislead: a neighbour may slow one variant, and not every neighbour is noticed. So a
// trial runs the lab again while any ruling is in doubt, up to 5 times or for 12 s, and then
// reports the clearest run. Four rules decide:
//
// - A wrong result counts, however seldom it shows.
// - A run that could judge the goal outranks one that had to leave out a variant for it.
// - A quiet run outranks a disturbed one, whatever each of them says.
// - A ruling that is not firm stands only if a second run agrees with it.
//
// A starter on a quiet machine is far from its goal, which is firm, so it takes one run.
#include "cli/judge/trial.h"

#include "base/files.h"
#include "base/gauge.h"
#include "base/process.h"
#include "base/table.h"
#include "cli/judge/goal.h"
#include "cli/probe/probe.h"

enum {
    MOST_RUNS = 5,
    PATIENCE_SECONDS = 12,
    TRIES_FOR_QUIET = 3 // Before disturbed or incomplete runs alone may pass an exercise.
};

struct attempt {
    struct lab_run run;
    const struct variant_fault *fault; // In `yours`.
    bool disturbed;
    // The goal's variants were left out, as when a host puts two threads on one core for a while.
    bool incomplete;
    struct ruling *rulings; // The claims', then the goal's.
};

// A trial in progress.
struct hearing {
    const struct claims *claims;
    size_t judged; // The number of claims to judge, and so the place of the goal's ruling.
    bool has_goal, per_student;
    const char *arguments[4]; // For the lab.
    struct facts facts;
    struct attempt attempts[MOST_RUNS];
    size_t count;
};

const char *outcome_name(enum outcome outcome) {
    static const char *const names[] = {
        [OUTCOME_DONE] = "done",
        [OUTCOME_SLOW] = "not yet",
        [OUTCOME_WRONG] = "wrong",
        [OUTCOME_INCONCLUSIVE] = "inconclusive",
        [OUTCOME_QUESTIONED] = "questioned",
        [OUTCOME_NO_GOAL] = "no goal",
    };
    return names[outcome];
}

static struct attempt attempt(const struct hearing *hearing, const struct lab_folder *lab,
                              enum task task) {
    struct attempt made = {.run = course_run_task(lab, task, hearing->arguments)};
    const struct run_report *const report = &made.run.report;
    made.fault = run_report_fault(report, "yours");
    const bool all_left_out =
        report->omissions.count > 0 && report->omissions.count == report->lab.variants.count;
    if (!made.fault && (!made.run.succeeded || (report->results.count == 0 && !all_left_out))) {
        fputs(made.run.messages, stderr);
        fail(STATUS_FAILED, "lab %s did not run to its end; mend the error above", lab->number);
    }
    made.disturbed = report->disturbances != 0;
    const struct observed seen = {report, &hearing->facts, ISA_HOST};
    made.rulings = NEW(struct ruling, hearing->judged + 1);
    for (size_t i = 0; i < hearing->judged; i++)
        made.rulings[i] = judge_claim(&hearing->claims->items[i], seen);
    const struct goal *const goal = choose_goal(hearing->claims, task, seen);
    made.rulings[hearing->judged] =
        goal ? judge_goal(goal, seen) : (struct ruling){VERDICT_NOT_MEASURABLE, .firm = true};
    made.incomplete = goal && made.rulings[hearing->judged].verdict == VERDICT_NOT_MEASURABLE &&
                      report->omissions.count > 0;
    return made;
}

static size_t doubts_in(const struct attempt *made, size_t judged) {
    size_t doubts = 0;
    for (size_t i = 0; i <= judged; i++)
        doubts += !made->rulings[i].firm;
    return doubts;
}

static bool is_clearer(const struct attempt *a, const struct attempt *b, size_t judged) {
    const bool a_passes = a->rulings[judged].verdict == VERDICT_SUPPORTED;
    const bool b_passes = b->rulings[judged].verdict == VERDICT_SUPPORTED;
    return a->fault                         ? true
           : a->incomplete != b->incomplete ? b->incomplete
           : a->disturbed != b->disturbed   ? b->disturbed
           : a_passes != b_passes           ? a_passes
                                            : doubts_in(a, judged) < doubts_in(b, judged);
}

// Two runs must agree. A "no" also falls to one quiet "yes", and a "yes" to as many "no"s.
static bool is_confirmed(const struct hearing *hearing, size_t at, enum verdict verdict) {
    size_t agreeing = 0, against = 0;
    for (size_t i = 0; i < hearing->count; i++) {
        const struct attempt *const made = &hearing->attempts[i];
        const enum verdict said = made->rulings[at].verdict;
        if (said == VERDICT_SUPPORTED && verdict != said && !made->disturbed)
            return false;
        agreeing += said == verdict;
        against += said == VERDICT_CONTRADICTED && verdict != said;
    }
    return agreeing >= 2 && agreeing > against;
}

// Settles the best attempt's rulings in `settled`, and returns how many stay in doubt.
static size_t settle(const struct hearing *hearing, const struct attempt *best,
                     struct ruling *settled) {
    size_t doubts = 0;
    for (size_t i = 0; i <= hearing->judged; i++) {
        struct ruling *const ruling = &settled[i];
        *ruling = best->rulings[i];
        if (!ruling->firm && ruling->verdict != VERDICT_INCONCLUSIVE &&
            !is_confirmed(hearing, i, ruling->verdict)) {
            explain(ruling, "; reruns did not confirm it");
            ruling->verdict = VERDICT_INCONCLUSIVE;
        }
        doubts += ruling->verdict == VERDICT_INCONCLUSIVE;
    }
    return doubts;
}

static void judge_tiers(struct trial *trial, struct observed seen, struct ruling *ruling) {
    for (size_t i = 0; i < trial->claims.goals.count; i++) {
        const struct goal *const goal = &trial->claims.goals.items[i];
        if (goal->task != trial->task || !*goal->tier)
            continue;
        const enum verdict verdict = judge_goal(goal, seen).verdict;
        if (verdict != VERDICT_NOT_MEASURABLE)
            explain(ruling, "; tier %s: %s", goal->tier,
                    verdict == VERDICT_SUPPORTED ? "reached" : "not yet");
        trial->tier = verdict == VERDICT_SUPPORTED ? goal->tier : trial->tier;
    }
}

// A lab that was written for release 1.0.0 may set no goal, and has no second page. In a lab that
// has one, a missing goal has been deleted.
static bool must_have_goal(const struct lab_folder *lab) {
    char *const page = lab_path(lab, "explained.md");
    const bool found = file_exists(page);
    free(page);
    return found;
}

static void find_outcome(struct trial *trial, const struct hearing *hearing,
                         const struct lab_folder *lab) {
    const struct run_report *const report = &trial->run.report;
    const struct variant_fault *const fault = run_report_fault(report, "yours");
    struct ruling *const ruling = &trial->rulings[trial->judged];
    trial->measurable = ruling->verdict != VERDICT_NOT_MEASURABLE;
    if (fault) {
        trial->outcome = OUTCOME_WRONG;
        trial->detail = format_string("yours %s", fault->words);
    } else if (!hearing->has_goal && run_report_variant(report, "yours") && must_have_goal(lab)) {
        trial->outcome = OUTCOME_NO_GOAL;
        trial->detail = format_string("expected/%s/claims has no `%s:` line, so the speed of yours "
                                      "cannot be judged",
                                      lab->number, task_name(trial->task));
    } else if (!results_find(&report->results, "yours", METRIC_NS) && !trial->measurable) {
        trial->detail =
            format_string("there is nothing to judge here: %s",
                          hearing->has_goal ? ruling->detail : "the lab has no `yours`");
    } else {
        trial->outcome = ruling->verdict == VERDICT_CONTRADICTED   ? OUTCOME_SLOW
                         : ruling->verdict == VERDICT_INCONCLUSIVE ? OUTCOME_INCONCLUSIVE
                         : cost_is_possible(report, ruling)        ? OUTCOME_DONE
                                                                   : OUTCOME_QUESTIONED;
        if (trial->outcome == OUTCOME_DONE)
            judge_tiers(trial, (struct observed){report, &hearing->facts, ISA_HOST}, ruling);
        trial->detail = format_string("yours is right, %s %s",
                                      !trial->measurable ? "and its speed is not measurable here:"
                                      : ruling->verdict == VERDICT_SUPPORTED ? "and"
                                                                             : "but",
                                      ruling->detail);
    }
}

static struct hearing begin_hearing(const struct trial *trial, const struct lab_folder *lab,
                                    const char *student) {
    struct hearing hearing = {&trial->claims, trial->judged, .has_goal = false};
    bool needs_facts = false, needs_simulation = false;
    for (size_t i = 0; i < trial->judged; i++)
        needs_facts |= claim_uses_facts(&trial->claims.items[i]);
    for (size_t i = 0; i < trial->claims.goals.count; i++) {
        const struct goal *const goal = &trial->claims.goals.items[i];
        hearing.has_goal |= goal->task == trial->task && !*goal->tier;
        needs_facts |= goal->task == trial->task && goal_uses_facts(goal);
        needs_simulation |= goal->task == trial->task && goal->needs.simulation;
    }
    struct run_report description = course_description(lab, trial->task);
    char *const valgrind = needs_simulation ? find_program("valgrind") : NULL;
    const char **argument = hearing.arguments;
    if (valgrind)
        *argument++ = "--simulate";
    hearing.per_student = description.lab.per_student;
    if (student && hearing.per_student) {
        argument[0] = "--student";
        argument[1] = student;
    }
    free(valgrind);
    run_report_free(&description);
    // Probing takes seconds, so it waits until something needs a fact.
    hearing.facts = needs_facts ? probed_facts() : facts_none();
    return hearing;
}

struct trial trial_run(const struct lab_folder *lab, struct trial_request request) {
    struct trial trial = {.task = request.task, .claims = claims_read(lab)};
    trial.judged = request.goal_only || request.task == TASK_CHALLENGE ? 0 : trial.claims.count;
    trial.rulings = NEW(struct ruling, trial.judged + 1);
    struct hearing hearing = begin_hearing(&trial, lab, request.student);
    const struct attempt *best = hearing.attempts;
    const double deadline = now_ns() + PATIENCE_SECONDS * 1e9;
    for (bool again = true; again && !best->fault && hearing.count < MOST_RUNS;) {
        struct attempt *const made = &hearing.attempts[hearing.count];
        *made = attempt(&hearing, lab, request.task);
        hearing.count++;
        best = is_clearer(made, best, trial.judged) ? made : best;
        const bool doubtful = settle(&hearing, best, trial.rulings) > 0;
        const struct ruling *const goal = &trial.rulings[trial.judged];
        const size_t tries =
            goal->verdict == VERDICT_SUPPORTED && !goal->firm ? TRIES_FOR_QUIET : 2;
        again = (best->disturbed && hearing.count < tries) ||
                (best->incomplete && hearing.count < TRIES_FOR_QUIET) ||
                (doubtful && (hearing.count < 2 || now_ns() < deadline));
    }

    trial.run = best->run;
    find_outcome(&trial, &hearing, lab);
    if (hearing.per_student) { // The name in a note may change after the run.
        char *const detail = trial.detail;
        trial.detail = format_string("%s; this is the version for %.80s", detail,
                                     request.student ? request.student : "a note with no name");
        free(detail);
    }
    for (size_t i = 0; i < hearing.count; i++) {
        if (&hearing.attempts[i] != best)
            lab_run_free(&hearing.attempts[i].run);
        free(hearing.attempts[i].rulings);
    }
    return trial;
}

bool trial_has_contradiction(const struct trial *trial) {
    for (size_t i = 0; i < trial->judged; i++)
        if (trial->rulings[i].verdict == VERDICT_CONTRADICTED)
            return true;
    return false;
}

void print_status(const char *topic, const char *state, char *words) {
    char lead[48];
    snprintf(lead, sizeof lead, "%-10s%-13s ", topic, state);
    print_wrapped(stdout, lead, words);
}

void trial_print(const struct trial *trial) {
    for (size_t i = 0; i < trial->judged; i++)
        print_status(
            "claim", verdict_name(trial->rulings[i].verdict),
            format_string("%s (%s)", trial->claims.items[i].words, trial->rulings[i].detail));
    print_status(task_name(trial->task), outcome_name(trial->outcome), copy_string(trial->detail));
}

void trial_free(struct trial *trial) {
    claims_free(&trial->claims);
    lab_run_free(&trial->run);
    free(trial->rulings);
    free(trial->detail);
}
