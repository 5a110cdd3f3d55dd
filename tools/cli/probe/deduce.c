#include "cli/probe/deduce.h"

#include <math.h>

static const struct interval absent = {NAN, NAN, NAN};

// Cycles come from a clock that is calibrated to about 1%.
static struct interval widened(struct interval figure) {
    return (struct interval){figure.value, 0.99 * figure.low, 1.01 * figure.high};
}

static struct interval cycles_at(const struct curve *curve, double x) {
    for (size_t i = 0; i < curve->count; i++)
        if (curve->items[i].x >= x)
            return widened(curve->items[i].cycles);
    return absent;
}

static struct interval per_cycle(const struct curve *curve) {
    const struct interval cycles = cycles_at(curve, 0);
    return (struct interval){1 / cycles.value, 1 / cycles.high, 1 / cycles.low};
}

// Nops need no unit and no register, so they find a limit exactly. But some cores fuse two or four
// into one. Mixed instructions are never fused, and may stop 10% or so short of the limit.
static struct interval unless_fused(struct interval nops, struct interval mixed) {
    if (nops.value >= 0.98 * mixed.value && nops.value <= 1.25 * mixed.value)
        return nops;
    return (struct interval){mixed.value, mixed.low, 1.1 * mixed.high};
}

// Half the random branches are mispredicted.
static struct interval mispredict_cycles(const struct curves *curves) {
    const struct interval steady = cycles_at(&curves->of[EXPERIMENT_STEADY_BRANCHES], 0),
                          random = cycles_at(&curves->of[EXPERIMENT_RANDOM_BRANCHES], 0);
    if (!(random.low > 1.5 * steady.high))
        return absent;
    // A steady branch's cost may overlap the recovery from a mispredict, so the upper bound does
    // not subtract it.
    return (struct interval){2 * (random.value - steady.value), 2 * (random.low - steady.high),
                             2 * random.high};
}

// The cost of the 6 points from `at` on, over that of the 6 before: a ratio of geometric means.
enum { STEP_POINTS = 6 };
static double rise_at(const struct curve *curve, size_t at) {
    double sum = 0;
    for (size_t i = 0; i < STEP_POINTS; i++)
        sum += log(curve->items[at + i].cycles.value / curve->items[at - 1 - i].cycles.value);
    return exp(sum / STEP_POINTS);
}

// Two misses overlap while both fit the window with the fillers between them. One filler more, and
// they take nearly twice as long. The step is where the curve rises most, and the interval covers
// the places beside it that rise almost as much.
static struct interval window_of(const struct curve *curve) {
    const double others = 5; // The two loads, and the three instructions that jump to the fillers.
    size_t best = 0;
    for (size_t at = STEP_POINTS; at + STEP_POINTS <= curve->count; at++)
        if (best == 0 || rise_at(curve, at) > rise_at(curve, best))
            best = at;
    if (best == 0 || rise_at(curve, best) < 1.25)
        return absent;
    const double nearly = pow(rise_at(curve, best), 0.9);
    size_t first = best, last = best;
    while (first > STEP_POINTS && rise_at(curve, first - 1) > nearly)
        first--;
    while (last + STEP_POINTS < curve->count && rise_at(curve, last + 1) > nearly)
        last++;
    const struct curve_point *const points = curve->items;
    return (struct interval){(points[best - 1].x + points[best].x) / 2 + others,
                             points[first - 1].x + others, points[last].x + others};
}

// The last point that costs less than `threshold` cycles, or `count` when the curve does not cross
// it. A larger ring is never faster, so a slow point before that one was disturbed.
static size_t last_below(const struct curve *curve, double threshold) {
    for (size_t i = curve->count; i-- > 0;)
        if (curve->items[i].cycles.value < threshold)
            return i + 1 < curve->count ? i : curve->count;
    return curve->count;
}

// From the 8 KiB ring. A core that predicts addresses goes round a smaller one without waiting.
static struct interval l1_latency(const struct curves *curves) {
    return cycles_at(&curves->of[EXPERIMENT_BYTES], 0);
}

// The largest ring whose loads all hit, give or take a few: it costs under 1.25 times L1's latency.
// A disturbed ring may seem to miss, and a predicted one to hit. So the step is put where it leaves
// the fewest misses before it and hits after it. The truth lies between it and the next size tried.
static struct interval capacity_of(const struct curves *curves, enum experiment experiment) {
    const struct curve *const curve = &curves->of[experiment];
    const double threshold = 1.25 * l1_latency(curves).value;
    size_t last = curve->count;
    for (size_t i = 0, hits = 0, best = 0; i < curve->count; i++) {
        hits += curve->items[i].cycles.value < threshold;
        const size_t lead = 2 * hits > i ? 2 * hits - i : 0; // Hits less misses so far, plus 1.
        if (lead > 1 && lead >= best) {
            best = lead;
            last = i;
        }
    }
    if (last + 1 >= curve->count)
        return absent;
    return (struct interval){curve->items[last].x, curve->items[last].x,
                             curve->items[last + 1].x - 1};
}

struct geometry {
    struct interval ways, bytes;
};

// Nodes that lie one way's size apart all fall in one set, which holds as many as it has ways.
// Below that stride, each doubling halves the sets in use, and so the nodes that fit. A 128 KiB
// cache with 8 ways fits 32 nodes at 4 KiB, 16 at 8 KiB, and 8 at both 16 KiB and 32 KiB.
static struct geometry l1_geometry(const struct curves *curves) {
    for (enum experiment stride = EXPERIMENT_STRIDE_4K; stride < EXPERIMENT_STRIDE_64K; stride++) {
        const struct interval fit = capacity_of(curves, stride);
        const double way = (double)stride_of(stride);
        if (fit.value == capacity_of(curves, stride + 1).value)
            return (struct geometry){fit, {fit.value * way, fit.low * way, fit.high * way}};
    }
    return (struct geometry){absent, absent};
}

// Once every second node has moved into the next line, twice the sets are in use.
static struct interval line_bytes(const struct curves *curves) {
    const double without_offset = capacity_of(curves, EXPERIMENT_STRIDE_4K).value;
    for (enum experiment offset = EXPERIMENT_OFFSET_32; offset <= EXPERIMENT_OFFSET_256; offset++) {
        const double fit = capacity_of(curves, offset).value, by = (double)offset_of(offset);
        if (!(fit < 1.5 * without_offset))
            return fit >= 1.5 * without_offset ? (struct interval){by, by, by} : absent;
    }
    return absent;
}

static struct interval l1_bytes(const struct curves *curves) {
    const struct interval by_sets = l1_geometry(curves).bytes;
    return isnan(by_sets.value) ? capacity_of(curves, EXPERIMENT_BYTES) : by_sets;
}

// The last ring that fits a level of cache. TLB misses can add 50% to its latency, so only a cost
// of 75% more shows misses in the cache itself.
static size_t last_within(const struct curve *curve, struct interval latency) {
    return last_below(curve, 1.75 * latency.value);
}

// Whether the cost beyond a level is that of a shared cache or of memory, and not of one more
// private level: an L3 is at least 2.5 times as slow as the L2.
static bool is_past_l2(double cycles, struct interval latency) {
    return cycles > 2.5 * latency.value;
}

// A ring of three times the L1 misses it, and so times the second level. But Lion Cove has a level
// of 9 cycles before its L2 of 17. So a third level that is too fast to be an L3 is the real L2.
static struct interval l2_latency(const struct curves *curves) {
    const struct curve *const curve = &curves->of[EXPERIMENT_BYTES];
    const struct interval second = cycles_at(curve, 3 * l1_bytes(curves).value);
    const size_t last = last_within(curve, second);
    const struct interval third =
        last < curve->count ? cycles_at(curve, 2.5 * curve->items[last].x) : absent;
    return third.value > 0 && !is_past_l2(third.value, second) ? third : second;
}

static size_t last_within_l2(const struct curves *curves) {
    return last_within(&curves->of[EXPERIMENT_BYTES], l2_latency(curves));
}

double last_useful_bytes(const struct curves *curves) {
    const struct curve *const curve = &curves->of[EXPERIMENT_BYTES];
    const size_t last = last_within_l2(curves);
    return last < curve->count ? 3 * curve->items[last].x : INFINITY;
}

// The system scatters pages over the L2's sets, and some fill before others, so this step is a
// slope. The size is where it is half way up, or has nearly tripled if that is sooner.
static struct interval l2_bytes(const struct curves *curves) {
    const struct curve *const curve = &curves->of[EXPERIMENT_BYTES];
    const double hit = l2_latency(curves).value,
                 miss = cycles_at(curve, 0.85 * last_useful_bytes(curves)).value;
    if (!is_past_l2(miss, l2_latency(curves)))
        return absent;
    const size_t middle = last_below(curve, fmin((hit + miss) / 2, 2.75 * hit)),
                 end = last_below(curve, (hit + 2 * miss) / 3);
    if (end == curve->count)
        return absent;
    return (struct interval){curve->items[middle].x, curve->items[last_within_l2(curves)].x,
                             curve->items[end + 1].x};
}

// What each timed fact is read from, and which way a busy sibling moves it.
enum kind { RATE, LATENCY, SIZE };
static const struct {
    enum kind kind;
    enum experiment first, last;
} origins[FACT_COUNT] = {
    [FACT_WIDTH] = {RATE, EXPERIMENT_NOPS, EXPERIMENT_MIXED},
    [FACT_ADDS_PER_CYCLE] = {RATE, EXPERIMENT_ADDS, EXPERIMENT_ADDS},
    [FACT_MULTIPLIES_PER_CYCLE] = {RATE, EXPERIMENT_MULTIPLIES, EXPERIMENT_MULTIPLIES},
    [FACT_MULTIPLY_LATENCY] = {LATENCY, EXPERIMENT_MULTIPLY_CHAIN, EXPERIMENT_MULTIPLY_CHAIN},
    [FACT_LOADS_PER_CYCLE] = {RATE, EXPERIMENT_LOADS, EXPERIMENT_LOADS},
    [FACT_WINDOW] = {SIZE, EXPERIMENT_NOP_WINDOW, EXPERIMENT_MIXED_WINDOW},
    [FACT_MISPREDICT_CYCLES] = {LATENCY, EXPERIMENT_STEADY_BRANCHES, EXPERIMENT_RANDOM_BRANCHES},
    [FACT_LINE_BYTES] = {SIZE, EXPERIMENT_OFFSET_32, EXPERIMENT_OFFSET_256},
    [FACT_L1_BYTES] = {SIZE, EXPERIMENT_STRIDE_4K, EXPERIMENT_STRIDE_64K},
    [FACT_L1_WAYS] = {SIZE, EXPERIMENT_STRIDE_4K, EXPERIMENT_STRIDE_64K},
    [FACT_L1_LATENCY] = {LATENCY, EXPERIMENT_BYTES, EXPERIMENT_BYTES},
    [FACT_L2_BYTES] = {SIZE, EXPERIMENT_BYTES, EXPERIMENT_BYTES},
    [FACT_L2_LATENCY] = {LATENCY, EXPERIMENT_BYTES, EXPERIMENT_BYTES},
    [FACT_MEMORY_LATENCY] = {LATENCY, EXPERIMENT_MEMORY, EXPERIMENT_MEMORY},
    [FACT_PAGE_BYTES] = {.kind = SIZE},
    [FACT_TLB_ENTRIES] = {SIZE, EXPERIMENT_PAGES, EXPERIMENT_PAGES},
};

// Of EXPERIMENT_BYTES, a fact needs only the sizes up to those of its own level of cache.
static bool uses_shared_point(const struct curves *curves, enum fact fact) {
    const double reach = fact == FACT_L1_LATENCY                   ? 0
                         : origins[fact].first == EXPERIMENT_BYTES ? last_useful_bytes(curves) / 2
                                                                   : INFINITY;
    bool shared = false;
    for (enum experiment one = origins[fact].first; one <= origins[fact].last; one++)
        for (size_t i = 0; i < curves->of[one].count; i++)
            shared |=
                curves->of[one].items[i].shared && (i == 0 || curves->of[one].items[i].x <= reach);
    return shared;
}

// A size is read off a step, which needs no calibration. The interval of a shared fact is widened
// to hold what an idle core might give: a sibling takes at most half of a size.
static void set_source(struct facts *facts, enum fact fact, const struct curves *curves) {
    struct interval *const figure = &facts->of[fact];
    const enum kind kind = origins[fact].kind;
    facts->source[fact] = kind == SIZE ? SOURCE_CLOCK : SOURCE_CALIBRATED;
    if (!uses_shared_point(curves, fact))
        return;
    facts->source[fact] = SOURCE_SHARED;
    figure->low /= kind == LATENCY ? curves->slowdown : 1;
    figure->high *= kind == RATE ? curves->slowdown : kind == SIZE ? 2 : 1;
}

struct facts deduce_facts(const struct curves *curves) {
    const struct curve *const of = curves->of;
    struct facts facts = facts_none();
    facts.of[FACT_WIDTH] =
        unless_fused(per_cycle(&of[EXPERIMENT_NOPS]), per_cycle(&of[EXPERIMENT_MIXED]));
    facts.of[FACT_ADDS_PER_CYCLE] = per_cycle(&of[EXPERIMENT_ADDS]);
    facts.of[FACT_MULTIPLIES_PER_CYCLE] = per_cycle(&of[EXPERIMENT_MULTIPLIES]);
    facts.of[FACT_MULTIPLY_LATENCY] = cycles_at(&of[EXPERIMENT_MULTIPLY_CHAIN], 0);
    facts.of[FACT_LOADS_PER_CYCLE] = per_cycle(&of[EXPERIMENT_LOADS]);
    facts.of[FACT_WINDOW] = unless_fused(window_of(&of[EXPERIMENT_NOP_WINDOW]),
                                         window_of(&of[EXPERIMENT_MIXED_WINDOW]));
    facts.of[FACT_MISPREDICT_CYCLES] = mispredict_cycles(curves);
    facts.of[FACT_LINE_BYTES] = line_bytes(curves);
    facts.of[FACT_L1_BYTES] = l1_bytes(curves);
    facts.of[FACT_L1_WAYS] = l1_geometry(curves).ways;
    facts.of[FACT_L1_LATENCY] = l1_latency(curves);
    facts.of[FACT_L2_BYTES] = l2_bytes(curves);
    facts.of[FACT_L2_LATENCY] = l2_latency(curves);
    facts.of[FACT_MEMORY_LATENCY] = cycles_at(&of[EXPERIMENT_MEMORY], 0);
    facts.of[FACT_TLB_ENTRIES] = capacity_of(curves, EXPERIMENT_PAGES);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (!isnan(facts.of[fact].value))
            set_source(&facts, fact, curves);
    return facts;
}

static int quality_of(const struct facts *facts, enum fact fact) {
    const enum source source = facts->source[fact];
    return isnan(facts->of[fact].value) ? 0
           : source == SOURCE_SHARED    ? 1
           : source == SOURCE_SYSTEM    ? 2
                                        : 3;
}

struct facts better_facts(const struct facts *older, const struct facts *newer) {
    struct facts best = *newer;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const int lead = quality_of(older, fact) - quality_of(newer, fact);
        // No disturbance makes a core faster, so at equal quality the higher rate is better.
        const bool faster =
            origins[fact].kind == RATE && older->of[fact].low > newer->of[fact].value;
        if (lead > 0 || (lead == 0 && faster)) {
            best.of[fact] = older->of[fact];
            best.source[fact] = older->source[fact];
        }
    }
    return best;
}
