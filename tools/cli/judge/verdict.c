// Every measured figure is an interval, so a test has three outcomes. Take
//
//     test: cycles(slow) >= 3 * cycles(fast)
//
// If slow costs 3.8 to 4.2 times what fast does, the test holds over the whole interval, and the
// claim is supported. At 1.9 to 2.1 times it is contradicted. At 2.8 to 3.3 it is inconclusive.
//
// That ratio comes from paired samples: the two variants were timed microseconds apart, so a
// change of clock speed slows both and leaves the ratio alone. To use it in any formula, the test's
// first timed figure is its anchor, and every other is the anchor times their ratio. The test is
// then worked out twice, with the anchor at each end of its own interval.
#include "cli/judge/verdict.h"

#include "base/machine.h"
#include "base/number.h"

const char *verdict_name(enum verdict verdict) {
    static const char *const names[] = {
        [VERDICT_SUPPORTED] = "supported",
        [VERDICT_CONTRADICTED] = "contradicted",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_NOT_MEASURABLE] = "not measurable here",
    };
    return names[verdict];
}

void explain(struct ruling *ruling, const char *format, ...) {
    const size_t used = strlen(ruling->detail);
    va_list values;
    va_start(values, format);
    vsnprintf(ruling->detail + used, sizeof ruling->detail - used, format, values);
    va_end(values);
}

// Empties the ruling, for a reason to follow.
static struct ruling *not_measurable(struct ruling *ruling) {
    *ruling = (struct ruling){VERDICT_NOT_MEASURABLE, .firm = true};
    return ruling;
}

// A bound that is not known is the value itself.
static struct interval bounded(struct interval figure, double factor) {
    return (struct interval){factor * figure.value, factor * fmin(figure.low, figure.value),
                             factor * fmax(figure.high, figure.value)};
}

const struct result *find_figure(const char *variant, enum metric metric, struct observed seen,
                                 struct ruling *ruling) {
    const struct result *const row = results_find(&seen.report->results, variant, metric);
    if (row && row->source != SOURCE_EMULATED)
        return row;
    bool ran = false;
    for (size_t i = 0; i < seen.report->results.count; i++)
        ran |= same(seen.report->results.items[i].variant, variant);
    not_measurable(ruling);
    if (row) {
        explain(ruling, "the lab ran under an emulator, whose times are meaningless");
    } else if (ran) {
        explain(ruling, "this run has no %s for %s; `tools/lab doctor` says why",
                metric_name(metric), variant);
        ruling->firm =
            metric != METRIC_CYCLES || !seen.report->disturbances; // Noise can spoil calibration.
    } else {
        const struct omission *const omission = run_report_omission(seen.report, variant);
        explain(ruling, "%s did not run on this machine%s%s", variant, omission ? ", as " : "",
                omission ? omission->words : "");
    }
    return NULL;
}

// The ratio of paired samples, if the run has one for these two figures.
static bool paired_ratio(const struct result *a, const struct result *b, struct observed seen,
                         struct interval *ratio) {
    const struct interval paired = run_report_speedup(seen.report, a->variant, b->variant);
    if (a->metric != b->metric || !metric_is_timed(a->metric) || !(paired.low > 0))
        return false;
    // A rate is work over time, and the work may differ, so only the width carries over to it.
    const double value = a->figure.value / b->figure.value;
    const double below = paired.low / paired.value, above = paired.high / paired.value;
    *ratio = metric_is_rate(a->metric)
                 ? (struct interval){value, value / above, value / below}
                 : (struct interval){value, fmin(value, paired.low), fmax(value, paired.high)};
    return true;
}

struct interval cost_ratio(const struct result *dear, const struct result *cheap,
                           struct observed seen) {
    const struct interval a = bounded(dear->figure, 1), b = bounded(cheap->figure, 1);
    struct interval ratio = {a.value / b.value, a.low / b.high, a.high / b.low};
    paired_ratio(dear, cheap, seen, &ratio);
    return ratio;
}

// A formula's figures and facts, as this run has them.
struct operands {
    struct interval values[FORMULA_MOST_TERMS];
    const struct result *rows[FORMULA_MOST_TERMS]; // NULL for a term that is no figure.
};

static void mention(struct ruling *ruling, char *words) {
    if (!strstr(ruling->detail, words))
        explain(ruling, "%s%s", *ruling->detail ? "; " : "", words);
    free(words);
}

// Also lists them in the ruling's detail.
static bool find_operands(const struct formula *formula, struct observed seen,
                          struct ruling *ruling, struct operands *found) {
    for (size_t i = 0; i < formula->count; i++) {
        const struct term *const term = &formula->items[i];
        if (term->kind == TERM_SIZE) {
            found->values[i] = bounded(
                exactly(seen.report->results.count ? seen.report->results.items[0].size : NAN), 1);
            mention(ruling, format_string("n: %.0f", found->values[i].value));
        } else if (term->kind == TERM_FACT) {
            const struct interval fact = found->values[i] = bounded(seen.facts->of[term->fact], 1);
            if (isnan(fact.value)) {
                explain(not_measurable(ruling), "`tools/lab probe` did not find this core's %s",
                        fact_name(term->fact));
                return false;
            }
            const bool shared = seen.facts->source[term->fact] == SOURCE_SHARED;
            mention(ruling,
                    format_string(
                        "%s: %s%s", fact_name(term->fact),
                        format_number(fact.value, fact.value == floor(fact.value) ? 1 : 3).text,
                        shared ? ", on a shared core" : ""));
        } else if (term->kind == TERM_FIGURE) {
            const struct result *const row = find_figure(term->variant, term->metric, seen, ruling);
            if (!row)
                return false;
            found->rows[i] = row;
            found->values[i] = bounded(row->figure, 1);
            ruling->firm &= row->source == SOURCE_SIMULATED;
            mention(ruling, format_string("%s: %s %s%s", term->variant,
                                          format_number(row->figure.value, 3).text,
                                          metric_name(row->metric),
                                          row->source == SOURCE_SIMULATED ? ", simulated" : ""));
        }
    }
    return true;
}

bool work_out(const struct formula *formula, struct observed seen, struct ruling *ruling,
              double *value) {
    struct operands operands = {0};
    if (!find_operands(formula, seen, ruling, &operands))
        return false;
    *value = formula_value(formula, operands.values).value;
    return true;
}

static bool is_more(const struct relation *relation, double more, double less) {
    return relation->strict ? more > less : more >= less;
}

// A need is met or not, so it goes by the values and not by their intervals.
bool needs_are_met(const struct needs *needs, struct observed seen, struct ruling *ruling) {
    if (needs->isa != ISA_UNKNOWN && needs->isa != seen.isa) {
        explain(not_measurable(ruling), "it needs an %s CPU", isa_name(needs->isa));
        return false;
    }
    for (size_t i = 0; i < needs->count; i++) {
        const struct relation *const need = &needs->items[i];
        struct ruling here = {0};
        double left, right;
        if (!work_out(&need->left, seen, &here, &left) ||
            !work_out(&need->right, seen, &here, &right)) {
            *ruling = here;
            return false;
        }
        if (!(need->left_is_more ? is_more(need, left, right) : is_more(need, right, left))) {
            explain(not_measurable(ruling), "it needs %s; here %s", need->text, here.detail);
            return false;
        }
    }
    return true;
}

// One side of the test, if the anchor's true value is `anchor_at`.
static struct interval side_at(const struct formula *formula, struct operands operands,
                               const struct result *anchor, double anchor_at,
                               struct observed seen) {
    for (size_t i = 0; anchor && i < formula->count; i++) {
        struct interval ratio = exactly(1);
        const struct result *const row = operands.rows[i];
        if (row && (row == anchor || paired_ratio(row, anchor, seen, &ratio)))
            operands.values[i] = bounded(ratio, anchor_at);
    }
    return formula_value(formula, operands.values);
}

static enum verdict compare(const struct relation *test, const struct operands sides[2],
                            const struct result *anchor, struct observed seen) {
    const struct interval ends = anchor ? bounded(anchor->figure, 1) : exactly(1);
    bool holds = true, fails = true;
    for (int end = 0; end < 2; end++) {
        const double at = end ? ends.high : ends.low;
        const struct interval left = side_at(&test->left, sides[0], anchor, at, seen);
        const struct interval right = side_at(&test->right, sides[1], anchor, at, seen);
        const struct interval more = test->left_is_more ? left : right;
        const struct interval less = test->left_is_more ? right : left;
        holds &= is_more(test, more.low, less.high);
        fails &= test->strict ? more.high <= less.low : more.high < less.low;
    }
    return holds ? VERDICT_SUPPORTED : fails ? VERDICT_CONTRADICTED : VERDICT_INCONCLUSIVE;
}

struct ruling judge_claim(const struct claim *claim, struct observed seen) {
    struct ruling ruling = {.firm = true};
    struct operands sides[2] = {0};
    if (!needs_are_met(&claim->needs, seen, &ruling) ||
        !find_operands(&claim->test.left, seen, &ruling, &sides[0]) ||
        !find_operands(&claim->test.right, seen, &ruling, &sides[1]))
        return ruling;
    const struct result *anchor = NULL;
    for (size_t i = 0; i < 2 * (size_t)FORMULA_MOST_TERMS; i++) {
        const struct result *const row = sides[i / FORMULA_MOST_TERMS].rows[i % FORMULA_MOST_TERMS];
        if (row && claim->needs.simulation && row->source != SOURCE_SIMULATED) {
            explain(not_measurable(&ruling),
                    "it is about the simulator, and this run's source is %s",
                    source_name(row->source));
            return ruling;
        }
        if (row && !anchor && metric_is_timed(row->metric))
            anchor = row;
    }
    ruling.verdict = compare(&claim->test, sides, anchor, seen);
    if (ruling.verdict == VERDICT_SUPPORTED) {
        ruling.firm = true;
    } else if (claim->needs.host_huge_pages && machine_is_virtual()) {
        ruling.verdict = VERDICT_NOT_MEASURABLE;
        ruling.firm = true;
        explain(&ruling, "; this is a virtual machine, and its host may keep the guest's huge "
                         "pages in small ones");
    } else if (ruling.verdict == VERDICT_INCONCLUSIVE ||
               (seen.report->disturbances && !ruling.firm)) {
        ruling.verdict = VERDICT_INCONCLUSIVE;
        explain(&ruling, seen.report->disturbances ? "; the run was disturbed"
                                                   : "; the intervals allow either");
    }
    return ruling;
}
