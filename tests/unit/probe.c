// The probe's arithmetic, on curves recorded from a real core and on those of made-up ones.
#include "check.h"
#include "cli/probe/deduce.h"
#include "cli/probe/experiments.h"
#include "cli/probe/samples.h"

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
               (struct curve_point){cells[0], {cells[1], cells[2], cells[3]}});
    }
    const struct facts facts = deduce_facts(&curves);
    CHECK(!shows_sibling(&curves));
    curves_free(&curves);
    free(text);
    return facts;
}

// The values are Intel's for Ice Lake, and AMD's for Zen 5.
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
    CHECK(!drop_shrunken_l1(&facts, 48 << 10) && value(&facts, FACT_L1_WAYS) == 12);
    facts = recorded_facts("probe-zen-5-shared-ways.txt");
    CHECK(drop_shrunken_l1(&facts, 48 << 10) && isnan(value(&facts, FACT_L1_WAYS)));
    CHECK(isnan(value(&facts, FACT_L1_BYTES)) && value(&facts, FACT_LINE_BYTES) == 64);
}

struct core {
    double width, multipliers, window; // No window is a core that runs in order.
    double nops_in_one;                // 2 for a core that joins nops in pairs.
    double line, l1, ways, l1_latency, l2, l2_latency, tlb;
};

static const struct core cores[] = {
    {4, 1, 224, 1, 64, 32 << 10, 8, 4, 256 << 10, 12, 64},
    {6, 1, 320, 4, 64, 32 << 10, 8, 4, 1 << 20, 14, 72},
    {8, 3, 448, 1, 64, 48 << 10, 12, 4, 1 << 20, 14, 96},
    {8, 2, 320, 2, 64, 64 << 10, 4, 4, 2 << 20, 11, 48},
    {8, 2, 630, 4, 128, 128 << 10, 8, 3, 12 << 20, 18, 160},
    {10, 3, 700, 1, 128, 128 << 10, 8, 3, 16 << 20, 18, 160},
    {8, 2, 680, 1, 64, 96 << 10, 6, 3, 12 << 20, 17, 224},
    {2, 1, 0, 1, 64, 32 << 10, 2, 3, 512 << 10, 15, 16},
};

static double ring_cycles(const struct core *core, double nodes, double fit) {
    return nodes <= fit ? core->l1_latency : core->l2_latency;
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
    case EXPERIMENT_PAGES: return core->l1_latency + (x <= part * core->tlb ? 0 : 6);
    case EXPERIMENT_BYTES: return x <= part * core->l2 ? ring_cycles(core, x, part * core->l1) : 90;
    default:
        return experiment >= EXPERIMENT_MOVED_32
                   ? ring_cycles(core, x,
                                 (double)nodes_moved(experiment) < core->line ? in_4k : 2 * in_4k)
                   : ring_cycles(core, x,
                                 fmax(core->l1 / (double)nodes_apart(experiment), core->ways));
    }
}

static const double idle_gauge = 2.7, busy_gauge = 4;

// So many of 24 samples are quiet, and one is hit by an interrupt. Misses vary by 15%.
static struct curves sample(const struct core *core, size_t quiet, double idle) {
    struct all_series all = {0};
    for (enum experiment experiment = 0; experiment < EXPERIMENT_COUNT; experiment++)
        for (size_t x = 0; (x = next_size(experiment, x));) {
            struct size_samples series = {.experiment = experiment, .x = x};
            for (size_t i = 0; i < 24; i++) {
                const double cycles = cycles_on(core, experiment, (double)x, i >= quiet),
                             noise = ((double)below(201) / 100 - 1) * (cycles > 200 ? 0.15 : 0.01);
                numbers_add(&series.cycles, cycles * (i == 1 ? 5 : 1 + noise));
                numbers_add(&series.gauge_cycles, i < quiet ? idle_gauge : busy_gauge);
            }
            APPEND(struct size_samples, &all, series);
        }
    const struct curves curves = curves_of(&all, idle);
    all_series_free(&all);
    return curves;
}

static void check_what_sharing_leaves(const struct core *core, const struct facts *facts) {
    CHECK(value(facts, FACT_L1_BYTES) == core->l1 && value(facts, FACT_L1_WAYS) == core->ways);
    CHECK(value(facts, FACT_LINE_BYTES) == core->line);
    CHECK(near(value(facts, FACT_L1_LATENCY), core->l1_latency, 0.02));
    CHECK(near(value(facts, FACT_MULTIPLY_LATENCY), 3, 0.02));
}

static void test_mostly_shared(const struct core *core) {
    struct curves curves = sample(core, 5, idle_gauge);
    const struct facts facts = deduce_facts(&curves);
    check_what_sharing_leaves(core, &facts);
    CHECK(near(value(&facts, FACT_WIDTH), core->width, 0.02));
    CHECK(near(value(&facts, FACT_MULTIPLIES_PER_CYCLE), core->multipliers, 0.02));
    CHECK(core->window > 0 ? near(value(&facts, FACT_WINDOW), core->window, 0.1)
                           : isnan(value(&facts, FACT_WINDOW)));
    CHECK(near(value(&facts, FACT_MISPREDICT_CYCLES), 15, 0.03));
    CHECK(value(&facts, FACT_L2_BYTES) == core->l2 && value(&facts, FACT_TLB_ENTRIES) == core->tlb);
    CHECK(near(value(&facts, FACT_L2_LATENCY), core->l2_latency, 0.02));
    CHECK(!shows_sibling(&curves));
    curves.of[EXPERIMENT_NOPS].items[0].cycles.high *= 1.1;
    CHECK(shows_sibling(&curves));
    curves_free(&curves);
}

static void test_always_shared(const struct core *core) {
    struct curves curves = sample(core, 0, NAN);
    const struct facts facts = deduce_facts(&curves);
    check_what_sharing_leaves(core, &facts);
    static const enum fact halved[] = {FACT_WIDTH, FACT_MULTIPLIES_PER_CYCLE, FACT_WINDOW,
                                       FACT_L2_BYTES, FACT_TLB_ENTRIES};
    for (size_t i = 0; i < COUNT_OF(halved); i++)
        CHECK(isnan(value(&facts, halved[i])));
    curves_free(&curves);
    // A sibling so steady that its level passes for the idle one still shows in the L1.
    curves = sample(core, 0, busy_gauge);
    CHECK(shows_sibling(&curves));
    curves_free(&curves);
}

static void test_file(void) {
    struct curves curves = sample(&cores[4], 24, idle_gauge);
    const struct facts facts = deduce_facts(&curves);
    curves_free(&curves);
    char *const csv = facts_csv(&facts);
    struct facts read;
    CHECK(!facts_read_csv(csv, &read) && !strstr(csv, "page_bytes"));
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        CHECK(fact == FACT_PAGE_BYTES || (near(read.of[fact].value, facts.of[fact].value, 0.005) &&
                                          read.source[fact] == facts.source[fact]));
    for (int i = 0; i < 2000; i++) {
        char *const damaged = mutate(csv), *const fault = facts_read_csv(damaged, &read);
        for (enum fact fact = 0; fact < FACT_COUNT; fact++)
            CHECK(!(read.of[fact].value <= 0) && read.source[fact] < SOURCE_COUNT);
        free(fault);
        free(damaged);
    }
    free(csv);
}

int main(void) {
    test_recorded_cores();
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        test_mostly_shared(&cores[i]);
        test_always_shared(&cores[i]);
    }
    test_file();
    const struct facts none = deduce_facts(&(struct curves){0});
    CHECK(!facts_any(&none));
    return 0;
}
