// The probe's arithmetic, on curves recorded from a real core and on those of made-up ones.
#include "../unit/check.h"
#include "cli/probe/deduce.h"
#include "cli/probe/experiments.h"

static double value(const struct facts *facts, enum fact fact) {
    const struct interval figure = facts->of[fact];
    CHECK(isnan(figure.value) || (figure.low <= figure.value && figure.value <= figure.high));
    return figure.value;
}

static struct facts recorded_facts(const char *name) {
    char *const text = fixture(name);
    struct curves curves = {0};
    for (char *at = text; *skip_spaces(at) && at[1];) {
        struct curve *const curve = &curves.of[strtol(at, &at, 10)];
        double cells[4];
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            cells[i] = strtod(at, &at);
        APPEND(struct curve_point, curve,
               (struct curve_point){cells[0], {cells[1], cells[2], cells[3]}, false});
    }
    return deduce_facts(&curves);
}

// The values are Intel's for Ice Lake, and AMD's for Zen 3 and 5.
static void test_recorded_cores(void) {
    struct facts facts = recorded_facts("probe-ice-lake.txt");
    CHECK(near(value(&facts, FACT_WIDTH), 5, 0.03) && near(value(&facts, FACT_WINDOW), 352, 0.03));
    CHECK(near(value(&facts, FACT_MULTIPLIES_PER_CYCLE), 1, 0.02));
    CHECK(value(&facts, FACT_L1_BYTES) == 48 << 10 && value(&facts, FACT_L1_WAYS) == 12);
    CHECK(near(value(&facts, FACT_L1_LATENCY), 5, 0.02) && value(&facts, FACT_LINE_BYTES) == 64);
    CHECK(facts.of[FACT_L2_BYTES].low <= 1280 << 10 && facts.of[FACT_L2_BYTES].high >= 1280 << 10);
    CHECK(value(&facts, FACT_TLB_ENTRIES) == 64);
    facts = recorded_facts("probe-zen-5.txt");
    CHECK(near(value(&facts, FACT_MULTIPLIES_PER_CYCLE), 3, 0.02));
    CHECK(near(value(&facts, FACT_LOADS_PER_CYCLE), 4, 0.02));
    CHECK(value(&facts, FACT_L1_BYTES) == 48 << 10 && value(&facts, FACT_L1_WAYS) == 12);
    CHECK(near(value(&facts, FACT_L1_LATENCY), 4, 0.02) && value(&facts, FACT_TLB_ENTRIES) == 96);
    CHECK(near(value(&facts, FACT_WINDOW), 448, 0.03));
    facts = recorded_facts("probe-zen-3.txt");
    CHECK(near(value(&facts, FACT_WIDTH), 6, 0.03) && near(value(&facts, FACT_WINDOW), 256, 0.03));
    CHECK(near(value(&facts, FACT_LOADS_PER_CYCLE), 3, 0.02));
    CHECK(value(&facts, FACT_L1_BYTES) == 32 << 10 && value(&facts, FACT_L1_WAYS) == 8);
    CHECK(facts.of[FACT_L2_BYTES].low <= 512 << 10 && facts.of[FACT_L2_BYTES].high >= 512 << 10);
}

struct core {
    double width, multipliers, window; // No window is a core that runs in order.
    double nops_in_one;                // 2 for a core that fuses nops in pairs.
    double line, l1, ways, l1_latency, l2, l2_latency, tlb;
    double middle, middle_latency; // A level between L1 and L2, if there is one.
    bool predicts_addresses;
};

static const struct core cores[] = {
    {4, 1, 224, 1, 64, 32 << 10, 8, 4, 256 << 10, 12, 64, 0, 0, false},
    {6, 1, 320, 4, 64, 32 << 10, 8, 4, 1 << 20, 14, 72, 0, 0, false},
    {8, 3, 448, 1, 64, 48 << 10, 12, 4, 1 << 20, 14, 96, 0, 0, false},
    {8, 2, 320, 2, 64, 64 << 10, 4, 4, 2 << 20, 11, 48, 0, 0, false},
    {8, 2, 630, 4, 128, 128 << 10, 8, 3, 12 << 20, 18, 160, 0, 0, false},
    {10, 3, 700, 1, 64, 128 << 10, 8, 3, 16 << 20, 18, 160, 0, 0, true}, // Like Apple's M4.
    {8, 3, 576, 1, 64, 48 << 10, 12, 4, 2560 << 10, 17, 128, 192 << 10, 9, false}, // Lion Cove.
    {8, 2, 680, 1, 64, 96 << 10, 6, 3, 12 << 20, 17, 224, 0, 0, false},
    {2, 1, 0, 1, 64, 32 << 10, 2, 3, 512 << 10, 15, 16, 0, 0, false},
};

// At the worst, a core predicts every ring whose nodes divide a loop that is unrolled 16 times.
static double ring_cycles(const struct core *core, double nodes, double fit) {
    if (core->predicts_addresses && fmod(16, nodes) == 0)
        return 1.1;
    return nodes <= fit       ? core->l1_latency
           : core->middle > 0 ? core->middle_latency
                              : core->l2_latency;
}

// A busy sibling halves the width and the window, and evicts half of the caches and the TLB.
static double cycles_on(const struct core *core, enum experiment experiment, double x,
                        bool shared) {
    const double part = shared ? 0.5 : 1, miss = 300, in_4k = core->l1 / 4096;
    switch (experiment) {
    case EXPERIMENT_NOPS: return 1 / (part * core->width * fmin(core->nops_in_one, 2));
    case EXPERIMENT_MIXED: return 1 / (part * core->width);
    case EXPERIMENT_ADDS:
    case EXPERIMENT_LOADS: return 1 / (part * core->width / 2);
    case EXPERIMENT_MULTIPLIES: return 1 / (part * core->multipliers);
    case EXPERIMENT_MULTIPLY_CHAIN: return 3;
    case EXPERIMENT_STEADY_BRANCHES: return 0.5;
    case EXPERIMENT_RANDOM_BRANCHES: return 8;
    case EXPERIMENT_MEMORY: return miss;
    case EXPERIMENT_NOP_WINDOW:
        return x / core->width + (x + 5 <= part * core->window * core->nops_in_one ? 1 : 2) * miss;
    case EXPERIMENT_MIXED_WINDOW:
        return x / core->width + (x + 5 <= part * core->window * 0.94 ? 1 : 2) * miss;
    case EXPERIMENT_PAGES: return ring_cycles(core, x, x) + (x <= part * core->tlb ? 0 : 6);
    case EXPERIMENT_BYTES:
        return x > part * core->l2                       ? 90
               : x > part * fmax(core->l1, core->middle) ? core->l2_latency
                                                         : ring_cycles(core, x, part * core->l1);
    default:
        return experiment >= EXPERIMENT_OFFSET_32
                   ? ring_cycles(core, x,
                                 (double)offset_of(experiment) < core->line ? in_4k : 2 * in_4k)
                   : ring_cycles(core, x,
                                 fmax(core->l1 / (double)stride_of(experiment), core->ways));
    }
}

static const double idle_gauge = 2.7, busy_gauge = 4.1;

// So many of 24 samples are quiet, and one is hit by an interrupt. Misses vary by 15%.
static struct facts facts_with(const struct core *core, size_t quiet) {
    struct sample_sets all = {0};
    for (enum experiment experiment = 0; experiment < EXPERIMENT_COUNT; experiment++)
        for (size_t x = 0; (x = next_size(experiment, x));) {
            struct sample_set set = {.experiment = experiment, .x = x};
            for (size_t i = 0; i < 24; i++) {
                const double cycles = cycles_on(core, experiment, (double)x, i >= quiet),
                             noise = ((double)below(201) / 100 - 1) * (cycles > 200 ? 0.15 : 0.01);
                numbers_add(&set.cycles, cycles * (i == 1 ? 5 : 1 + noise));
                numbers_add(&set.gauge_cycles, i < quiet ? idle_gauge : busy_gauge);
            }
            APPEND(struct sample_set, &all, set);
        }
    const struct curves curves = curves_of(&all, idle_gauge);
    return deduce_facts(&curves);
}

static void check_what_sharing_leaves(const struct core *core, const struct facts *facts) {
    CHECK(value(facts, FACT_L1_BYTES) == core->l1 && value(facts, FACT_L1_WAYS) == core->ways);
    CHECK(value(facts, FACT_LINE_BYTES) == core->line);
    CHECK(near(value(facts, FACT_L1_LATENCY), core->l1_latency, 0.02));
    CHECK(near(value(facts, FACT_MULTIPLY_LATENCY), 3, 0.02));
}

static void test_mostly_shared(const struct core *core) {
    const struct facts facts = facts_with(core, 5);
    check_what_sharing_leaves(core, &facts);
    CHECK(near(value(&facts, FACT_WIDTH), core->width, 0.02));
    CHECK(near(value(&facts, FACT_MULTIPLIES_PER_CYCLE), core->multipliers, 0.02));
    CHECK(core->window > 0 ? near(value(&facts, FACT_WINDOW), core->window, 0.1)
                           : isnan(value(&facts, FACT_WINDOW)));
    CHECK(near(value(&facts, FACT_MISPREDICT_CYCLES), 15, 0.03));
    CHECK(value(&facts, FACT_L2_BYTES) == core->l2 && value(&facts, FACT_TLB_ENTRIES) == core->tlb);
    CHECK(near(value(&facts, FACT_L2_LATENCY), core->l2_latency, 0.02));
    CHECK(!facts_any_shared(&facts));
}

// The probe still answers, marks each answer, and gives it an interval that holds the truth.
static void test_always_shared(const struct core *core) {
    const struct facts facts = facts_with(core, 0);
    check_what_sharing_leaves(core, &facts);
    const double truths[FACT_COUNT] = {[FACT_WIDTH] = core->width,
                                       [FACT_MULTIPLIES_PER_CYCLE] = core->multipliers,
                                       [FACT_L2_BYTES] = core->l2,
                                       [FACT_TLB_ENTRIES] = core->tlb};
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        CHECK(isnan(value(&facts, fact)) || facts.source[fact] == SOURCE_SHARED);
        CHECK(truths[fact] == 0 ||
              (facts.of[fact].value < truths[fact] && facts.of[fact].high >= 0.99 * truths[fact]));
    }
}

static void test_better_readings(void) {
    const struct facts quiet = facts_with(&cores[2], 24), shared = facts_with(&cores[2], 0);
    struct facts reported = facts_none(), slower = quiet;
    reported.of[FACT_L2_BYTES] = (struct interval){5e5, 5e5, 5e5};
    reported.source[FACT_L2_BYTES] = SOURCE_SYSTEM;
    slower.of[FACT_WIDTH] = (struct interval){3.4, 3.3, 3.5};
    const struct facts *const worse[] = {&shared, &reported, &slower};
    for (size_t i = 0; i < COUNT_OF(worse); i++) {
        const struct facts kept[] = {better_facts(&quiet, worse[i]),
                                     better_facts(worse[i], &quiet)};
        for (enum fact fact = 0; fact < FACT_PAGE_BYTES; fact++)
            CHECK(kept[0].of[fact].value == quiet.of[fact].value &&
                  kept[1].of[fact].value == quiet.of[fact].value);
    }
    const struct facts mixed = better_facts(&reported, &shared);
    CHECK(mixed.of[FACT_L2_BYTES].value == 5e5 && mixed.source[FACT_L2_BYTES] == SOURCE_SYSTEM);
    CHECK(mixed.source[FACT_WIDTH] == SOURCE_SHARED);
}

static void test_file(void) {
    const struct facts facts = facts_with(&cores[4], 24);
    char *const csv = facts_csv(&facts);
    struct facts read;
    CHECK(facts_read_csv(csv, &read, NULL) && !strstr(csv, "page_bytes"));
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        CHECK(fact == FACT_PAGE_BYTES || (near(read.of[fact].value, facts.of[fact].value, 0.005) &&
                                          read.source[fact] == facts.source[fact]));
    for (int i = 0; i < 2000; i++) {
        const char *error;
        facts_read_csv(mutate(csv), &read, &error);
        for (enum fact fact = 0; fact < FACT_COUNT; fact++)
            CHECK(!(read.of[fact].value <= 0) && read.source[fact] < SOURCE_COUNT);
    }
}

int main(void) {
    test_recorded_cores();
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        test_mostly_shared(&cores[i]);
        test_always_shared(&cores[i]);
    }
    test_better_readings();
    test_file();
    const struct facts none = deduce_facts(&(struct curves){0});
    CHECK(!facts_any(&none));
    return 0;
}
