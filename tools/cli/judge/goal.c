// A goal is never a number of cycles, which would fit one CPU only. It compares `yours` with the
// lab's own variants in the same run, and so sets a limit on its cost:
//
//     cycles from slow to fast by 75%    slow costs 4 and fast costs 1: the limit is 1.75
//     cycles below given by 2x           given costs 6: the limit is 3
//     cycles near real by 10%            real costs 20: the limits are 18 and 22
//
// A disturbed run may have slowed those variants and so raised the limit. If fast reads 2.1 where
// it costs 1, the limit reads 2.6, and an answer that costs 2.2 would pass. So such a run has a
// stiffer limit, and what it says is never firm: trial.c asks again.
#include "cli/judge/goal.h"

#include "base/number.h"

// A busy neighbour on the core commonly makes a loop that fills the ports this many times slower.
#define NOISE_SLOWS_BY 1.5
// In 99 recorded runs of 100 it was under 2.2 times.
#define NOISE_NEVER_SLOWS_BY 2.5
// A disturbed run must show this many times the speedup that is asked for.
#define NOISE_MARGIN 1.25
// Where a count cannot be had, and the goal gives no variant to match, this much in time will do.
#define SPEEDUP_FOR_COUNT 1.1
// `yours` is as cheap as a variant that costs this share of it, or more.
#define AS_CHEAP 0.97
// Two variants whose costs are this near give no gain to cover.
#define NO_GAIN 0.95

// The figures that a goal compares. `to` is NULL for a speedup.
struct race {
    const struct result *from, *to, *yours;
    double amount; // A share from 0 to 1, or a speedup.
};

static bool find_race(const struct goal *goal, enum metric metric, struct observed seen,
                      struct race *race, struct ruling *ruling) {
    return (race->from = find_figure(goal->from, metric, seen, ruling)) &&
           (goal->kind != GOAL_SHARE || (race->to = find_figure(goal->to, metric, seen, ruling))) &&
           (race->yours = find_figure("yours", metric, seen, ruling));
}

static double limit_of(struct race race, double from, double to) {
    return race.to ? from - race.amount * (from - to) : from / race.amount;
}

// Whether `yours` is under the limit, in units of its own cost: so, whether the limit is above 1.
static struct interval headroom(struct race race, struct observed seen) {
    const struct interval from = cost_ratio(race.from, race.yours, seen);
    const struct interval to = race.to ? cost_ratio(race.to, race.yours, seen) : from;
    const bool beyond = race.to && race.amount > 1; // A dearer `from` then lowers the limit.
    return (struct interval){limit_of(race, from.value, to.value),
                             limit_of(race, beyond ? from.high : from.low, to.low),
                             limit_of(race, beyond ? from.low : from.high, to.high)};
}

// It is as cheap as the lab's own answer, or has room for what noise may have added to the limit.
static bool passes_despite_noise(struct race race) {
    const double from = race.from->figure.value, yours = race.yours->figure.value;
    if (!race.to)
        return yours * NOISE_MARGIN <= limit_of(race, from, NAN);
    return AS_CHEAP * yours <= race.to->figure.value ||
           yours <= limit_of(race, from, race.to->figure.value / NOISE_SLOWS_BY);
}

static void explain_race(struct ruling *ruling, struct race race, double gain, double limit) {
    const struct result *const yours = race.yours;
    explain(ruling, "it costs %s %s%s, which is ", format_number(yours->figure.value, 3).text,
            metric_name(yours->metric), yours->source == SOURCE_SIMULATED ? " (simulated)" : "");
    const struct digits from = format_number(race.from->figure.value, 3);
    if (race.to)
        explain(ruling, "%.0f%% of the way from %s (%s) to %s (%s); the goal is %.0f%%",
                gain > 0 ? floor(100 * gain) : 0, race.from->variant, from.text, race.to->variant,
                format_number(race.to->figure.value, 3).text, 100 * race.amount);
    else
        explain(ruling, "a speedup of %.2f over %s (%s); the goal is %.3g times",
                floor(100 * fmin(gain, 1e6)) / 100, race.from->variant, from.text, race.amount);
    explain(ruling, ", or %s", format_number(limit, 3).text);
}

// A disturbed run's intervals are too wide to tell much apart, so there a margin takes their place.
static bool is_clearly_dearer(const struct result *dear, const struct result *cheap, bool trusted,
                              struct observed seen) {
    const struct interval ratio = cost_ratio(dear, cheap, seen);
    return ratio.low > 1 || (!trusted && ratio.value >= NOISE_MARGIN);
}

static struct ruling judge_race(struct race race, struct observed seen) {
    const double from = race.from->figure.value, yours = race.yours->figure.value;
    const double to = race.to ? race.to->figure.value : NAN, limit = limit_of(race, from, to);
    const bool exact = race.yours->source == SOURCE_SIMULATED,
               trusted = exact || !seen.report->disturbances;
    struct ruling ruling = {VERDICT_INCONCLUSIVE, .firm = exact};
    // Noise can hide the gain of the lab's own answer. One that is far ahead of it needs no
    // measure.
    const bool far_ahead = !trusted && to < from && yours * NOISE_MARGIN <= to;
    if (race.to && !far_ahead && !is_clearly_dearer(race.from, race.to, trusted, seen)) {
        if (trusted && to >= NO_GAIN * from)
            ruling.verdict = VERDICT_NOT_MEASURABLE;
        explain(&ruling, "%s is not clearly cheaper than %s here", race.to->variant,
                race.from->variant);
        return ruling;
    }
    const struct interval room = headroom(race, seen);
    if (yours <= limit) {
        // A goal of 1x or less asks only that `yours` keeps up.
        const bool gains = limit >= from || is_clearly_dearer(race.from, race.yours, trusted, seen);
        if (gains && (trusted || passes_despite_noise(race)))
            ruling.verdict = VERDICT_SUPPORTED;
        ruling.firm |= trusted && gains && !(room.low < 1);
    } else {
        // Noise slows every variant, and has not been seen to hide two thirds of a gain.
        const bool far_short =
            from - yours < (from - limit) / 3 || yours > NOISE_NEVER_SLOWS_BY * limit;
        // An interval allows for what a sibling may have added.
        const bool short_throughout =
            seen.report->disturbances == 1U << DISTURBED_SIBLING && room.high < 1;
        if (trusted || far_short || short_throughout)
            ruling.verdict = VERDICT_CONTRADICTED;
        ruling.firm |= trusted && far_short && room.high < 1;
    }
    explain_race(&ruling, race, race.to ? (from - yours) / (from - to) : from / yours, limit);
    if (!trusted && ruling.verdict != VERDICT_CONTRADICTED)
        explain(&ruling, "; the run was disturbed");
    return ruling;
}

// Noise slows both alike when they match. A disturbed run passes within half the allowance, and
// fails beyond twice it, but never firmly.
static struct ruling judge_match(struct race race, struct observed seen) {
    const struct interval ratio = cost_ratio(race.yours, race.from, seen);
    const bool trusted = race.yours->source == SOURCE_SIMULATED || !seen.report->disturbances;
    const double off = fabs(ratio.value - 1), low = 1 - race.amount, high = 1 + race.amount;
    struct ruling ruling = {VERDICT_INCONCLUSIVE, .firm = false};
    if (off <= (trusted ? race.amount : race.amount / 2)) {
        ruling.verdict = VERDICT_SUPPORTED;
        ruling.firm = trusted && ratio.low >= low && ratio.high <= high;
    } else if (trusted || off > 2 * race.amount) {
        ruling.verdict = VERDICT_CONTRADICTED;
        ruling.firm = trusted && (ratio.high < low || ratio.low > high);
    }
    explain(&ruling, "it costs %s %s, which is %.0f%% of %s (%s); the goal is %.0f%% to %.0f%%%s",
            format_number(race.yours->figure.value, 3).text, metric_name(race.yours->metric),
            100 * ratio.value, race.from->variant, format_number(race.from->figure.value, 3).text,
            100 * low, 100 * high, trusted ? "" : "; the run was disturbed");
    return ruling;
}

// Finds the figures in the goal's own metric.
static bool applies(const struct goal *goal, struct observed seen, struct race *race,
                    struct ruling *ruling) {
    return needs_are_met(&goal->needs, seen, ruling) &&
           find_race(goal, goal->metric, seen, race, ruling) &&
           (!goal->needs.simulation || race->yours->source == SOURCE_SIMULATED);
}

const struct goal *choose_goal(const struct claims *claims, enum task task, struct observed seen) {
    const struct goal *chosen = NULL;
    int best = 0;
    for (size_t i = 0; i < claims->goals.count; i++) {
        const struct goal *const goal = &claims->goals.items[i];
        struct ruling ignored = {0};
        if (goal->task != task || *goal->tier)
            continue;
        const int fit = 1 + needs_are_met(&goal->needs, seen, &ignored) +
                        applies(goal, seen, &(struct race){0}, &ignored);
        chosen = fit > best ? goal : chosen;
        best = fit > best ? fit : best;
    }
    return chosen;
}

struct ruling judge_goal(const struct goal *goal, struct observed seen) {
    struct ruling ruling = {0};
    struct race race = {0};
    if (!needs_are_met(&goal->needs, seen, &ruling) ||
        !work_out(&goal->amount, seen, &ruling, &race.amount))
        return ruling;
    race.amount /= goal->kind == GOAL_SPEEDUP ? 1 : 100;
    struct ruling (*const judge)(struct race, struct observed) =
        goal->kind == GOAL_MATCH ? judge_match : judge_race;
    if (applies(goal, seen, &race, &ruling))
        return judge(race, seen);
    // Where the goal's count cannot be had, the same variants set the goal in time.
    if (goal->kind == GOAL_SPEEDUP && !metric_is_timed(goal->metric))
        race.amount = fmin(race.amount, SPEEDUP_FOR_COUNT);
    return find_race(goal, METRIC_CYCLES, seen, &race, &ruling) ||
                   find_race(goal, METRIC_NS, seen, &race, &ruling)
               ? judge(race, seen)
               : ruling;
}

// The widest cores load 128 bytes in a cycle. The bound is twice that, so that no honest answer
// comes near it. Of a large element, such as a struct, an answer may need only one field.
enum { MOST_BYTES_PER_CYCLE = 256, FIELD_BYTES = 4, MOST_GHZ = 7 };

bool cost_is_possible(const struct run_report *report, struct ruling *ruling) {
    const struct result *const time = results_find(&report->results, "yours", METRIC_NS);
    const struct result *const cycles = results_find(&report->results, "yours", METRIC_CYCLES);
    const struct result *const yours = cycles ? cycles : time;
    if (!yours || report->emulated)
        return true;
    const double bytes = fmin(report->bytes_touched / yours->elements, FIELD_BYTES);
    const double least = bytes / MOST_BYTES_PER_CYCLE / (cycles ? 1 : MOST_GHZ);
    bool possible = !(yours->figure.value < least) || !(report->bytes_touched > 0);
    for (size_t i = 0; i < report->results.count; i++) {
        const struct result *const other = &report->results.items[i];
        possible |= other != yours && other->metric == yours->metric && other->figure.value < least;
    }
    if (!possible)
        explain(ruling, "; no core can even read the input in under %s %s an element",
                format_number(least, 2).text, metric_name(yours->metric));
    return possible;
}
