// judge CLAIMS CSV [FACTS [ISA]]: the verdict on each claim from one run alone, a line each, and
// then on each goal. The run may be recorded or made up, and so may the facts, which are a probe's
// CSV.
// In place of the CSV it takes what --report wrote, which also has the paired speedups.
#include "base/files.h"
#include "cli/judge/goal.h"

#include <stdlib.h>

static char *read_or_fail(const char *path) {
    const char *why;
    char *const text = read_text(path, &why);
    if (!text)
        fail(STATUS_USAGE, "cannot read %s: %s", path, why);
    return text;
}

int main(int count, char **arguments) {
    if (count < 3)
        fail(STATUS_USAGE,
             "give a lab's claims, the CSV of a run, and if you like facts and an ISA");
    char *const text = read_or_fail(arguments[1]), *const csv = read_or_fail(arguments[2]);
    char *const facts_text = count > 3 ? read_or_fail(arguments[3]) : NULL;
    struct facts facts = facts_text ? facts_none() : facts_load("bin");
    const char *facts_error = NULL;
    if (facts_text)
        facts_read_csv(facts_text, &facts, &facts_error);
    struct run_report report = {0};
    struct claims claims = claims_parse(text);
    if (claims.error)
        fail(STATUS_FAILED, "%s:%zu: %s", arguments[1], claims.error_line, claims.error);
    if (facts_error || !(run_report_read(csv, &report) || results_read_csv(csv, &report.results)))
        fail(STATUS_FAILED, "%s", facts_error ? facts_error : "the run is not a lab's CSV");

    const bool other = count > 4 && same(arguments[4], isa_name(ISA_OTHER));
    const struct observed seen = {&report, &facts, other ? ISA_OTHER : ISA_HOST};
    for (size_t i = 0; i < claims.count; i++) {
        const struct ruling ruling = judge_claim(&claims.items[i], seen);
        printf("%zu %s (%s)\n", i + 1, verdict_name(ruling.verdict), ruling.detail);
    }
    for (enum task task = 0; task < TASK_COUNT; task++) {
        const struct goal *const goal = choose_goal(&claims, task, seen);
        if (goal) {
            const struct ruling ruling = judge_goal(goal, seen);
            printf("%s %s (%s)\n", task_name(task), verdict_name(ruling.verdict), ruling.detail);
        }
    }
    claims_free(&claims);
    run_report_free(&report);
    free(facts_text);
    free(csv);
    free(text);
    return 0;
}
