// The parser of claims, and the verdicts.
#include "../unit/check.h"
#include "../unit/read_results.h"
#include "cli/judge/verdict.h"
#include "common/machine.h"

static const char run[] = "lab,variant,size,elements,metric,value,low,high,source\n"
                          "05,slow,8,8,cycles,4,3.9,4.1,calibrated\n"
                          "05,fast,8,8,cycles,1,0.9,1.1,calibrated\n"
                          "05,yours,8,8,cycles,1.5,1.4,1.6,calibrated\n"
                          "05,slow,4,4,loads,2,2,2,simulated\n"
                          "05,fast,4,4,loads,1,1,1,simulated\n"
                          "05,yours,4,4,loads,1.5,1.5,1.5,simulated\n"
                          "05,slow,8,8,stores,1,,,counter\n";

#ifdef __aarch64__
#define HERE "aarch64"
#define ELSEWHERE "x86_64"
#else
#define HERE "x86_64"
#define ELSEWHERE "aarch64"
#endif

static const struct {
    const char *lines;
    enum verdict_kind quiet, disturbed;
} cases[] = {
    {"test: cycles(slow) >= 3 * cycles(fast)", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"test: cycles(slow) >= 4*cycles(fast)", VERDICT_INCONCLUSIVE, VERDICT_INCONCLUSIVE},
    {"test: 0.5 * cycles(slow) <= cycles(fast)", VERDICT_CONTRADICTED, VERDICT_INCONCLUSIVE},
    {"test: loads(slow) <= 1.9", VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"test: cycles(slow) >= cycles(fast)\nneeds: host_huge_pages", VERDICT_SUPPORTED,
     VERDICT_SUPPORTED},
    {"test: 2 <= loads(slow)\nneeds: simulated", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"test: stores(slow) >= 0.9", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"test: stores(slow) >= 0.9\nneeds: simulated", VERDICT_NOT_MEASURABLE, VERDICT_NOT_MEASURABLE},
    {"test: llc_misses(slow) <= 1", VERDICT_NOT_MEASURABLE, VERDICT_NOT_MEASURABLE},
    {"test: loads(avx2) <= 1", VERDICT_NOT_MEASURABLE, VERDICT_NOT_MEASURABLE},
    {"test: cycles(slow) / cycles(fast) > 3", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"test: loads(slow) > 2", VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"test: loads(slow) <= 8 - 4 - 2 * (3 - 2) + 8 / 4 / 2 - 1", VERDICT_SUPPORTED,
     VERDICT_SUPPORTED},
    {"test: loads(slow) >= 8 - 4 - 2 * (3 - 2) + 8 / 4 / 2 - 1", VERDICT_SUPPORTED,
     VERDICT_SUPPORTED},
    {"test: cycles(slow) <= 1.1 * (multiply_latency + 1)", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"test: cycles(slow) <= max(1, min(multiply_latency, 9), 2)", VERDICT_CONTRADICTED,
     VERDICT_INCONCLUSIVE},
    {"test: cycles(slow) <= 100 / (cycles(fast) - 1)", VERDICT_INCONCLUSIVE, VERDICT_INCONCLUSIVE},
    {"test: cycles(slow) <= window", VERDICT_NOT_MEASURABLE, VERDICT_NOT_MEASURABLE},
    {"test: loads(slow) >= 1\nneeds: l1_bytes >= 48K, n < max(9, 1), " HERE, VERDICT_SUPPORTED,
     VERDICT_SUPPORTED},
    {"test: loads(slow) >= 1\nneeds: l1_bytes > 48K", VERDICT_NOT_MEASURABLE,
     VERDICT_NOT_MEASURABLE},
    {"test: loads(slow) >= 1\nneeds: window > 1", VERDICT_NOT_MEASURABLE, VERDICT_NOT_MEASURABLE},
    {"exercise: cycles near fast by 110%", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"exercise: cycles near fast by 60%", VERDICT_SUPPORTED, VERDICT_INCONCLUSIVE},
    {"exercise: cycles near fast by 30%", VERDICT_CONTRADICTED, VERDICT_INCONCLUSIVE},
    {"exercise: cycles near slow by 15%", VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"exercise: cycles below slow by 2x", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"exercise: cycles below slow by 2.5x", VERDICT_SUPPORTED, VERDICT_INCONCLUSIVE},
    {"exercise: cycles below slow by multiply_latency x", VERDICT_CONTRADICTED,
     VERDICT_INCONCLUSIVE},
    {"exercise: cycles below fast by 2x", VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"exercise: cycles below fast by 2x\nneeds: l1_bytes < 1K", VERDICT_NOT_MEASURABLE,
     VERDICT_NOT_MEASURABLE},
    {"exercise: llc_misses from slow to fast by 99%\nexercise: cycles below slow by 2x",
     VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"exercise: loads from slow to fast by 99%\nexercise: cycles below slow by 2x",
     VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"exercise: llc_misses below slow by 10x", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"exercise: loads below slow by 2x\nchallenge: loads below slow by 1.2x\n"
     "tier gold: loads below slow by 4x",
     VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"exercise: cycles from slow to fast by 70%", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"exercise: cycles from slow to fast by 80%", VERDICT_SUPPORTED, VERDICT_INCONCLUSIVE},
    {"exercise: cycles from slow to fast by 90%", VERDICT_CONTRADICTED, VERDICT_INCONCLUSIVE},
    {"exercise: loads from slow to fast by 80%", VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"exercise: llc_misses from slow to fast by 70%", VERDICT_SUPPORTED, VERDICT_SUPPORTED},
    {"exercise: cycles from slow to avx2 by 80%", VERDICT_NOT_MEASURABLE, VERDICT_NOT_MEASURABLE},
    {"exercise: loads from slow to avx2 by 80% on " ELSEWHERE "\n"
     "exercise: loads from slow to fast by 80% on " HERE,
     VERDICT_CONTRADICTED, VERDICT_CONTRADICTED},
    {"exercise: loads from slow to fast by 80% on " ELSEWHERE, VERDICT_NOT_MEASURABLE,
     VERDICT_NOT_MEASURABLE},
    {"exercise: cycles from fast to slow by 80%", VERDICT_NOT_MEASURABLE, VERDICT_INCONCLUSIVE},
};

static struct claims parsed(const char *text) {
    struct claims claims;
    CHECK(claims_parse(text, "claims", &claims, NULL));
    return claims;
}

static enum verdict_kind verdict_on(const struct claims *claims, const struct results *results,
                                    bool disturbed) {
    struct facts facts = facts_none();
    facts.of[FACT_MULTIPLY_LATENCY] = (struct interval){3, 2.95, 3.05};
    facts.of[FACT_L1_BYTES] = exactly(49152);
    const struct run_report report = {.results = *results, .disturbances = disturbed};
    const struct observed seen = {&report, &facts, ISA_HOST};
    const struct goal *const goal = choose_goal(claims, TASK_EXERCISE, seen);
    return claims->count ? judge_claim(claims->items, seen).kind
           : goal        ? judge_goal(goal, seen).kind
                         : VERDICT_NOT_MEASURABLE;
}

static void verdicts_are_right(const struct results *results) {
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *const text = format_string(
            "%s%s", *cases[i].lines == 't' ? "# Why.\nclaim: So.\n" : "", cases[i].lines);
        fprintf(stderr, "%s\n", cases[i].lines);
        struct claims claims = parsed(text);
        CHECK(verdict_on(&claims, results, false) == cases[i].quiet);
        CHECK(verdict_on(&claims, results, true) == cases[i].disturbed);
        if (claims.count) {
            claims.items[0].needs.isa = ISA_OTHER;
            CHECK(verdict_on(&claims, results, false) == VERDICT_NOT_MEASURABLE);
        }
        for (int j = 0; j < 300; j++) {
            const char *error = "";
            const bool ok = claims_parse(mutate(text), "claims", &claims, &error);
            CHECK(ok ? !claims.count || claims.items[0].test.text
                     : number_after(error, "claims:") > 0);
            if (ok && verdict_on(&claims, results, true) == VERDICT_CONTRADICTED)
                CHECK(verdict_on(&claims, results, false) == VERDICT_CONTRADICTED);
        }
    }
}

// The reference run is of the starter.
static void reference_fits(const struct lab_folder *lab) {
    char *const path = format_string("expected/%s/reference.csv", lab->number);
    char *const csv = read_text(path, NULL);
    struct results results = {0};
    struct claims claims = claims_read(lab);
    fprintf(stderr, "%s\n", path);
    CHECK(csv && results_read_csv(csv, &results) && claims.count > 0);
    char *const facts_file = format_string("expected/%s/facts.csv", lab->number);
    char *const probed = read_text(facts_file, NULL);
    struct facts facts = facts_none();
    CHECK(!probed || facts_read_csv(probed, &facts, NULL));
    // The reference machine is an x86 guest.
    const struct run_report report = {.results = results};
    const struct observed seen = {&report, &facts, ISA_X86_64};
    size_t supported = 0;
    for (size_t i = 0; i < claims.count; i++) {
        const enum verdict_kind verdict = judge_claim(&claims.items[i], seen).kind;
        CHECK(verdict != VERDICT_CONTRADICTED || claims.items[i].needs.host_huge_pages);
        supported += verdict == VERDICT_SUPPORTED;
    }
    CHECK(supported > 0);
    const struct goal *const goal = choose_goal(&claims, TASK_EXERCISE, seen);
    CHECK(goal && judge_goal(goal, seen).kind == VERDICT_CONTRADICTED);
}

// Alone, each figure may be 20% off. Side by side, their ratio is known to 1%.
static void paired_samples_decide(void) {
    struct run_report report = {0};
    CHECK(results_read_csv("lab,variant,size,elements,metric,value,low,high,source\n"
                           "05,slow,8,8,ns,2.2,1.8,2.6,clock\n"
                           "05,yours,8,8,ns,2,1.6,2.4,clock\n"
                           "05,slow,8,8,gflops,1,0.8,1.2,clock\n"
                           "05,yours,8,8,gflops,1.1,0.9,1.3,clock\n",
                           &report.results));
    struct claims claims = parsed("claim: A.\ntest: ns(slow) >= 1.05 * ns(yours)\n"
                                  "claim: B.\ntest: gflops(yours) / gflops(slow) >= 1.05\n"
                                  "claim: C.\ntest: ns(slow) >= 1.15 * ns(yours)\n"
                                  "exercise: ns below slow by 1.05x");
    const struct facts facts = facts_none();
    const struct observed seen = {&report, &facts, ISA_HOST};
    for (size_t i = 0; i < claims.count; i++)
        CHECK(judge_claim(&claims.items[i], seen).kind == VERDICT_INCONCLUSIVE);
    CHECK(judge_goal(claims.goals.items, seen).kind == VERDICT_INCONCLUSIVE);
    APPEND(struct speedup, &report.speedups, (struct speedup){"slow", "yours", {1.1, 1.09, 1.11}});
    APPEND(struct speedup, &report.speedups, (struct speedup){"yours", "slow", {0.91, 0.9, 0.92}});
    for (size_t i = 0; i < claims.count; i++)
        CHECK(judge_claim(&claims.items[i], seen).kind ==
              (i < 2 ? VERDICT_SUPPORTED : VERDICT_CONTRADICTED));
    CHECK(judge_goal(claims.goals.items, seen).kind == VERDICT_SUPPORTED);
    // A neighbour that never rests widens every interval, and must not hold up a clear pass.
    report.disturbances = 1U << DISTURBED_SIBLING;
    report.speedups.items[0].times = (struct interval){1.1, 0.6, 3};
    const double slow[] = {3, 2.2, 2};
    const enum verdict_kind wanted[] = {VERDICT_SUPPORTED, VERDICT_INCONCLUSIVE,
                                        VERDICT_CONTRADICTED};
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        report.results.items[0].figure.value = slow[i];
        const struct verdict verdict = judge_goal(claims.goals.items, seen);
        CHECK(verdict.kind == wanted[i] && !verdict.certain);
    }
}

// Bare metal would contradict it. A guest cannot know what pages its host has.
static void host_pages_excuse_a_guest(const struct results *results) {
    struct claims claims =
        parsed("claim: So.\ntest: cycles(fast) >= cycles(slow)\nneeds: host_huge_pages");
    CHECK(verdict_on(&claims, results, false) ==
          (machine_is_virtual() ? VERDICT_NOT_MEASURABLE : VERDICT_CONTRADICTED));
}

int main(void) {
    struct results results = {0};
    CHECK(results_read_csv(run, &results));
    verdicts_are_right(&results);
    host_pages_excuse_a_guest(&results);
    paired_samples_decide();
    const struct labs labs = all_labs();
    CHECK(labs.count > 0);
    for (size_t i = 0; i < labs.count; i++)
        reference_fits(&labs.items[i]);
    return 0;
}
