#include "profile/core.h"

#include "cli/model/mca_report.h"

static bool mentions(const struct code *code, struct stretch loop, const char *word) {
    for (size_t i = loop.first; i <= loop.last; i++)
        if (strstr(code->items[i].text, word))
            return true;
    return false;
}

// llvm-mca holds back the load of `add (%rdi),%rax` until rax is ready, and so sees a chain of 6
// cycles where the core has one of 1. So we give it the load and the add as two instructions.
static bool add_unfused(struct text *assembly, const struct code *code, struct stretch loop,
                        const struct operation *operation) {
    static const char fused[] = "add sub imul and or xor adc addss addsd addps addpd subss subsd "
                                "mulss mulsd mulps mulpd paddd paddq pxor por maxsd minsd";
    const char *const text = operation->text, *const last = strrchr(text, '%'),
                      *const place = operation->place ? strstr(text, operation->place) : NULL;
    char *const name = copy_span(text, strcspn(text, " "));
    const bool splits = place && last && !operation->stores && !strchr(text, '{') &&
                        (is_one_of(name + (*name == 'v'), fused) || starts_with(name, "vf"));
    free(name);
    const bool vector = splits && strstr(last, "mm") != NULL;
    for (int number = 15; splits && number >= 8; number--) {
        char spare[16];
        snprintf(spare, sizeof spare, vector ? "mm%d" : "r%d", number);
        if (mentions(code, loop, spare))
            continue;
        if (vector)
            snprintf(spare, sizeof spare, "%%%cmm%d", last[1], number);
        else
            snprintf(spare, sizeof spare, "%%r%d%s", number, operation->narrow ? "d" : "");
        text_printf(assembly, "%s %s,%s\n%.*s%s%s\n", vector ? "vmovups" : "mov", operation->place,
                    spare, (int)(place - text), text, spare, place + strlen(operation->place));
        return true;
    }
    return false;
}

static char *loop_assembly(const struct code *code, struct stretch loop, bool unfuse) {
    struct text assembly = {0};
    text_printf(&assembly, ".Lloop:\n");
    for (size_t i = loop.first; i <= loop.last; i++) {
        const struct operation *const operation = &code->items[i];
        const char *const text = operation->text, *const space = strrchr(text, ' '),
                          *const target = space ? space : strrchr(text, '\t');
        if (operation->target && target)
            text_printf(&assembly, "%.*s .Lloop\n", (int)(target - text), text);
        else if (strstr(text, "nop") || starts_with(text, "endbr") || starts_with(text, "adr"))
            text_printf(&assembly, "nop\n");
        else if (!unfuse || !add_unfused(&assembly, code, loop, operation))
            text_printf(&assembly, "%s\n", text);
    }
    return text_take(&assembly);
}

struct core_cost core_cost_of(const struct mca *mca, const struct code *code, struct stretch loop) {
    enum { ITERATIONS = 400 };
    struct core_cost cost = {NAN, NAN};
    if (!mca->path || !*mca->host_cpu)
        return cost;
#ifdef __aarch64__
    const enum isa isa = ISA_AARCH64;
#else
    const enum isa isa = ISA_X86_64;
#endif
    char *const assembly = loop_assembly(code, loop, isa == ISA_X86_64);
    struct finished run =
        mca_run(mca, (struct mca_target){isa, mca->host_cpu}, assembly, ITERATIONS, MCA_SUMMARY);
    struct mca_report report = {0};
    if (run.succeeded && !strstr(run.err, "error:") && mca_report_parse(run.out, &report)) {
        cost.throughput = fmax(report.block_rthroughput, mca_busiest_port(&report));
        cost.cycles = fmax(report.cycles / ITERATIONS, cost.throughput);
    }
    mca_report_free(&report);
    finished_free(&run);
    free(assembly);
    return cost;
}
