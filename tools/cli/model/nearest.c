#include "cli/model/nearest.h"

#include "cli/course.h"
#include "cli/probe/probe.h"
#include "common/files.h"

#include <math.h>

// Each test is COPIES instructions that do not depend on each other.
enum test { TEST_MULTIPLIES, TEST_ADDS, TEST_LOADS, TESTS };
enum { COPIES = 24 };

static void add_test(struct text *input, enum test test) {
    static const char *const x86[TESTS] = {"imulq %rax,", "addq %rax,", "movq (%rax),"};
    static const char *const arm[TESTS] = {"mul", "add", "ldr"};
    const enum isa isa = ISA_HOST;
    text_printf(input, "# LLVM-MCA-BEGIN\n");
    for (int i = 0; i < COPIES; i++) {
        if (isa == ISA_X86_64)
            text_printf(input, "%s %%r%d\n", x86[test], 8 + i % 8);
        else
            text_printf(input, "%s x%d, %s\n", arm[test], 8 + i % 8,
                        test == TEST_LOADS ? "[x1]" : "x1, x2");
    }
    text_printf(input, "# LLVM-MCA-END\n");
}

static const struct {
    enum fact fact;
    const char *machine; // Goes before the number.
    const char *unit;    // Goes after it.
} units[] = {
    {FACT_MULTIPLIES_PER_CYCLE, "starts", "multiplies a cycle"},
    {FACT_MULTIPLY_LATENCY, "multiplies in", "cycles"},
    {FACT_ADDS_PER_CYCLE, "starts", "adds a cycle"},
    {FACT_LOADS_PER_CYCLE, "starts", "loads a cycle"},
    {FACT_WIDTH, "dispatches", "instructions a cycle"},
};

// An instruction of this CPU's widest vectors, which a model must have to stand in for it.
static const char *widest_instruction(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return "vfmadd231ps %zmm0, %zmm1, %zmm2";
    if (__builtin_cpu_supports("fma"))
        return "vfmadd231ps %ymm0, %ymm1, %ymm2";
#endif
    return "nop";
}

// None when llvm-mca has no model of `cpu`, or one that lacks `needed`.
static struct facts facts_of_model(const struct mca *mca, const char *cpu, const char *needed) {
    struct text input = {0};
    for (enum test test = 0; test < TESTS; test++)
        add_test(&input, test);
    text_printf(&input, "# LLVM-MCA-BEGIN\n%s\n# LLVM-MCA-END\n", needed);
    const struct finished run =
        mca_run(mca, (struct mca_target){ISA_HOST, cpu}, input.chars, 1, MCA_SUMMARY);
    const struct strings texts = mca_split_regions(run.out);
    static const enum fact rates[TESTS] = {FACT_MULTIPLIES_PER_CYCLE, FACT_ADDS_PER_CYCLE,
                                           FACT_LOADS_PER_CYCLE};
    struct facts facts = facts_none();
    for (enum test test = 0; run.succeeded && texts.count > TESTS && test < TESTS; test++) {
        struct mca_report report;
        if (mca_report_parse(texts.items[test], &report)) {
            facts.of[rates[test]] = exactly(COPIES / report.block_rthroughput);
            facts.of[FACT_WIDTH] = exactly(report.dispatch_width);
            if (test == TEST_MULTIPLIES)
                facts.of[FACT_MULTIPLY_LATENCY] = exactly(report.code.items[0].latency);
        }
    }
    return facts;
}

// How many times as fast as the model the machine is in one unit. NAN when either is not known.
static double advantage(enum fact fact, const struct facts *machine, const struct facts *model) {
    const double ratio = machine->of[fact].value / model->of[fact].value;
    return fact == FACT_MULTIPLY_LATENCY ? 1 / ratio : ratio;
}

// The distance is the sum of |log(machine / model)| over the units, so twice as fast and half as
// fast count the same. A tie goes to the last in llvm-mca's alphabetical list: znver4, not znver3.
static void find_nearest(struct mca *mca) {
    const struct facts machine = quick_facts();
    const struct strings cpus = mca_cpus(mca, ISA_HOST);
    double least = INFINITY;
    for (size_t i = 0; i < cpus.count; i++) {
        struct arena arena = {0};
        arena_enter(&arena);
        const struct facts model = facts_of_model(mca, cpus.items[i], widest_instruction());
        arena_release(&arena);
        double distance = NAN;
        for (size_t unit = 0; unit < COUNT_OF(units); unit++) {
            const double apart = fabs(log(advantage(units[unit].fact, &machine, &model)));
            distance = isnan(distance) ? apart : distance + fmax(apart, 0);
        }
        if (distance <= least) {
            least = distance;
            snprintf(mca->host_cpu, sizeof mca->host_cpu, "%s", cpus.items[i]);
        }
    }
}

struct mca mca_for_this_machine(void) {
    struct mca mca = mca_find();
    if (!mca.path || *mca.host_cpu)
        return mca;
    // Kept beside the facts, under a name that changes with the machine and with llvm-mca.
    const char *const facts = facts_path(format_string("%s/bin", course_root()));
    const char *const path = format_string("%s.model%d", facts, mca.version);
    char *const kept = facts_stand_in() ? NULL : read_text(path, NULL);
    if (kept) {
        snprintf(mca.host_cpu, sizeof mca.host_cpu, "%s", trim(kept));
    } else {
        find_nearest(&mca);
        if (*mca.host_cpu && !facts_stand_in())
            replace_file(path, mca.host_cpu, strlen(mca.host_cpu),
                         NULL); // If this fails, the next run searches again.
    }
    mca.is_nearest = *mca.host_cpu != '\0';
    return mca;
}

// Noise can make a measured rate low, and a model's rates are upper limits, so only a machine that
// is faster proves anything. One more unit of five is 20%, and the probe is good to 10%.
char *units_beyond_model(const struct mca *mca) {
    static const double clearly = 1.12;
    const struct facts machine = quick_facts(), model = facts_of_model(mca, mca->host_cpu, "nop");
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const enum fact fact = units[i].fact;
        if (advantage(fact, &machine, &model) > clearly)
            text_printf(&text, "%sit %s %.1f %s, and the model %s%.2g", text.length ? "; " : "",
                        units[i].machine, machine.of[fact].value, units[i].unit,
                        fact == FACT_MULTIPLY_LATENCY ? "in " : "", model.of[fact].value);
    }
    return text.chars;
}
