// Ranks and prints the results of a rerun.
#include "instructor/grade/ranking.h"

#include "base/files.h"
#include "base/table.h"
#include "instructor/grade/summary.h"

enum metric ranked_by(const struct lab_folder *lab) {
    char *const path = expected_path(lab, "ranking");
    char *const text = read_text(path, NULL);
    enum metric metric = text ? 0 : METRIC_COUNT;
    while (metric < METRIC_COUNT && !same(trim(text), metric_name(metric)))
        metric++;
    if (text && metric == METRIC_COUNT)
        fail(STATUS_FAILED, "%s should hold one metric, such as cycles or gflops", path);
    free(text);
    free(path);
    return metric;
}

static bool competes(const struct rerun *rerun, const struct lab_folder *lab, enum metric metric) {
    return same(rerun->lab, lab->number) && same(rerun->task, task_name(TASK_EXERCISE)) &&
           rerun->outcome <= RERUN_SLOW && same(rerun->metric, metric_name(metric)) &&
           !isnan(rerun->figure.value);
}

static bool is_ahead(struct interval a, struct interval b, enum metric metric) {
    return metric_is_rate(metric) ? fmin(a.low, a.value) > fmax(b.high, b.value)
                                  : fmax(a.high, a.value) < fmin(b.low, b.value);
}

void rank_exercises(struct reruns *reruns, const struct lab_folder *lab, enum metric metric) {
    for (struct rerun *rerun = reruns->items; rerun < reruns->items + reruns->count; rerun++) {
        if (!competes(rerun, lab, metric))
            continue;
        rerun->rank = 1;
        for (size_t i = 0; i < reruns->count; i++)
            rerun->rank += competes(&reruns->items[i], lab, metric) &&
                           is_ahead(reruns->items[i].figure, rerun->figure, metric);
    }
}

static void add_row(struct table *table, const struct rerun *rerun) {
    strings_keep(&table->cells, shortened(rerun->student, 26));
    table_cell(table, "%s", rerun->task);
    table_cell(table, "%s", rerun_outcome_name(rerun->outcome));
    table_cell(table, "%s", format_number(rerun->figure.value, 3).text);
    table_cell(table, "%.13s", isnan(rerun->figure.value) ? "" : rerun->metric);
    table_cell(table, "%s", format_number(rerun->rank ? (double)rerun->rank : NAN, 1).text);
}

void print_reruns(const struct reruns *reruns, const struct lab_folder *lab) {
    static const char *const headings[] = {"student", "task", "outcome", "yours", ""};
    struct table table = {.align = "lllrlr", .header_rows = 1};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_cell(&table, "%s", headings[i]);
    table_cell(&table, "%s", ranked_by(lab) < METRIC_COUNT ? "rank" : "");
    // Rank 1 first, and last those with none, whose rank is 0.
    for (size_t turn = 1; turn <= reruns->count + 1; turn++)
        for (size_t i = 0; i < reruns->count; i++)
            if (same(reruns->items[i].lab, lab->number) &&
                reruns->items[i].rank == turn % (reruns->count + 1))
                add_row(&table, &reruns->items[i]);
    printf("Lab %s\n", lab->name);
    table_print(&table, stdout);
    printf("\n");
}
