#include "cli/profile/core.h"

#include "cli/model/mca_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool mentions(const struct hot_level *own, const char *word) {
    for (size_t i = own->stretch.first; i <= own->stretch.last; i++)
        if (strstr(own->code.items[i].text, word))
            return true;
    return false;
}

// llvm-mca holds back the load of `add (%rdi),%rax` until rax is ready, and so sees a chain of 6
// cycles where the core has one of 1. So we give it the load and the add as two instructions.
static bool add_unfused(struct text *assembly, const struct hot_level *own,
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
        if (mentions(own, spare))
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

// The usual path: the instructions that ran in at least 4 iterations of 10. Calls are left out, as
// the model charges 100 cycles for each, and the time of the one called is not this function's.
static char *usual_path(const struct hot *hot, bool unfuse, double *taken, double *ran) {
    const struct hot_level *const own = &hot->levels[0];
    const double iterations = hot_iterations(hot);
    struct text assembly = {0};
    text_printf(&assembly, ".Lloop:\n");
    *taken = *ran = 0;
    for (size_t i = own->stretch.first; i <= own->stretch.last; i++) {
        const struct operation *const operation = &own->code.items[i];
        const char *const text = operation->text, *const space = strrchr(text, ' '),
                          *const target = space ? space : strrchr(text, '\t');
        *ran += operation->events.runs / iterations;
        if (operation->events.runs < 0.4 * iterations)
            continue;
        ++*taken;
        if (operation->target && target)
            text_printf(&assembly, "%.*s .Lloop\n", (int)(target - text), text);
        else if (operation->kind == KIND_CALL || operation->kind == KIND_RETURN ||
                 strstr(text, "nop") || starts_with(text, "endbr") || starts_with(text, "adr"))
            text_printf(&assembly, "nop\n");
        else if (!unfuse || !add_unfused(&assembly, own, operation))
            text_printf(&assembly, "%s\n", text);
    }
    return text_take(&assembly);
}

struct core_cost core_cost_of(const struct mca *mca, const struct hot *hot) {
    // Code that is no loop is modelled once, less the 3 cycles in which the pipeline fills and
    // drains.
    const int iterations = hot->levels[0].stretch.loops ? 400 : 1, filling = 3;
    struct core_cost cost = {NAN, NAN};
    if (!mca->path || !*mca->host_cpu)
        return cost;
#ifdef __aarch64__
    const enum isa isa = ISA_AARCH64;
#else
    const enum isa isa = ISA_X86_64;
#endif
    double taken, ran;
    char *const assembly = usual_path(hot, isa == ISA_X86_64, &taken, &ran);
    struct finished run =
        mca_run(mca, (struct mca_target){isa, mca->host_cpu}, assembly, iterations, MCA_SUMMARY);
    struct mca_report report = {0};
    if (run.succeeded && !strstr(run.err, "error:") && mca_report_parse(run.out, &report)) {
        // The path has both arms of an even branch and none of a rare one, so it is scaled.
        const double busiest = mca_busiest_port(&report);
        cost = (struct core_cost){(report.cycles - filling) / iterations * ran / taken,
                                  fmax(report.block_rthroughput, busiest) * ran / taken};
    }
    mca_report_free(&report);
    finished_free(&run);
    free(assembly);
    return cost;
}
