// judge CLAIMS CSV [FACTS [ISA]]: the verdict on each claim from one run alone, a line each, and
// then on each goal. The run may be recorded or made up, and so may the facts, which are a probe's
// CSV.
// In place of the CSV it takes what --report wrote, which also has the paired speedups.
#include "cli/judge/verdict.h"
#include "common/files.h"
#include "read_results.h"

static char *read_or_fail(const char *path) {
    const char *error;
    char *const text = read_text(path, &error);
    if (!text)
        fail(STATUS_USAGE, "cannot read %s: %s", path, error);
    return text;
}

int main(int count, char **arguments) {
    if (count < 3)
        fail(STATUS_USAGE,
             "give a lab's claims, the CSV of a run, and if you like facts and an ISA");
    const char *const csv = read_or_fail(arguments[2]), *error;
    struct facts facts = count > 3 ? facts_none() : facts_load("bin");
    struct claims claims;
    if (!claims_parse(read_or_fail(arguments[1]), arguments[1], &claims, &error) ||
        (count > 3 && !facts_read_csv(read_or_fail(arguments[3]), &facts, &error)))
        fail(STATUS_FAILED, "%s", error);
    struct run_report report = {0};
    if (!run_report_read(csv, &report) && !results_read_csv(csv, &report.results))
        fail(STATUS_FAILED, "the run is not a lab's CSV");

    const bool other = count > 4 && same(arguments[4], isa_name(ISA_OTHER));
    const struct observed seen = {&report, &facts, other ? ISA_OTHER : ISA_HOST};
    for (size_t i = 0; i < claims.count; i++) {
        const struct verdict verdict = judge_claim(&claims.items[i], seen);
        printf("%zu %s (%s)\n", i + 1, verdict_name(verdict.kind), verdict.detail);
    }
    for (enum task task = 0; task < TASK_COUNT; task++) {
        const struct goal *const goal = choose_goal(&claims, task, seen);
        if (goal) {
            const struct verdict verdict = judge_goal(goal, seen);
            printf("%s %s (%s)\n", task_name(task), verdict_name(verdict.kind), verdict.detail);
        }
    }
    return 0;
}
