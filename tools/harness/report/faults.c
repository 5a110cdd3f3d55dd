// Tells the student what became of a variant that failed, and what to look for.
#include "harness/report/faults.h"

#include "base/number.h"
#include "base/table.h"
#include "harness/report/record.h"
#include "harness/request/hooks.h"
#include "harness/run/call.h"

#include <inttypes.h>
#include <signal.h>

static char *explain_wrong(size_t variant, const struct fault *fault) {
    const char *const gave = digest_of(variant) ? "its output sums to" : "it returned";
    if (fault->real)
        return format_string("is wrong at n = %zu: %s %.12g, not %.12g; %s", fault->n, gave,
                             real_of(fault->got), real_of(fault->expected), hooks_advice());
    return format_string("is wrong at n = %zu: %s %#" PRIx64 ", not %#" PRIx64 "; %s", fault->n,
                         gave, fault->got, fault->expected, hooks_advice());
}

static const char *advice_on_signal(int signal) {
    if (signal == SIGSEGV || signal == SIGBUS)
        return lab.own_code ? "look for an index out of range, or a null pointer"
                            : "look for an index out of range, or a write to the input";
    if (signal == SIGABRT)
        return "look for a failed assertion, or a write past a block from malloc";
    if (signal == SIGKILL)
        return "the system may have run out of memory";
    return "look for a division by zero, or an instruction that this CPU lacks";
}

// The words that follow the variant's name.
static char *explain(size_t variant, const struct fault *fault) {
    const size_t n = fault->n;
    switch (fault->kind) {
    case FAULT_CRASHED:
        return format_string("crashed at n = %zu (%s); %s", n, strsignal(fault->signal),
                             advice_on_signal(fault->signal));
    case FAULT_EXITED:
        return format_string("ended the program at n = %zu; make it return a value", n);
    case FAULT_HUNG:
        return format_string("hung at n = %zu and was stopped after %.0f s; check that each loop's "
                             "condition can become false%s",
                             n, fault->seconds, lab.own_code ? ", or give a smaller size" : "");
    case FAULT_REMEMBERED:
        if (fault->slowdown > 0)
            return format_string(
                "remembers its answer: at n = %zu it takes at least %s times as long on a "
                "new input as on one that "
                "it has seen; compute the answer in every call",
                n, format_number(fault->slowdown, 2).text);
        return format_string(
            "remembers its answer: at n = %zu the input changed, and it gave the old "
            "answer; compute the answer in every call",
            n);
    case FAULT_DAMAGED:
        if (fault->signal)
            return format_string(
                "damaged memory, so that other code crashed at n = %zu (%s); look for a write "
                "past a block from malloc, or a use after free",
                n, strsignal(fault->signal));
        return format_string(
            "left floating-point traps on at n = %zu, which would crash the code after it; "
            "turn them off before it returns",
            n);
    default: return explain_wrong(variant, fault);
    }
}

bool report_faults(const struct fault faults[LAB_MAX_VARIANTS]) {
    bool any = false;
    for (size_t i = 0; i < LAB_MAX_VARIANTS; i++) {
        if (faults[i].kind == FAULT_NONE)
            continue;
        struct variant_fault told = {.kind = faults[i].kind, .n = faults[i].n};
        char *const words = explain(i, &faults[i]);
        snprintf(told.variant, sizeof told.variant, "%s", lab.variants[i].name);
        snprintf(told.words, sizeof told.words, "%s", words);
        APPEND(struct variant_fault, &this_run.faults, told);
        complain("%s%s %s", lab.own_code ? "measure_" : "variant ", told.variant, words);
        free(words);
        any = true;
    }
    return any;
}

void report_differences(const bool chosen[LAB_MAX_VARIANTS],
                        const uint64_t results[LAB_MAX_VARIANTS], size_t n) {
    static bool warned;
    size_t first = LAB_MAX_VARIANTS;
    for (size_t i = 0; i < LAB_MAX_VARIANTS && lab.own_code && !warned; i++) {
        first = chosen[i] && first == LAB_MAX_VARIANTS ? i : first;
        warned = chosen[i] && results[i] != results[first];
        if (warned)
            print_paragraph(
                stderr, "warning: ",
                "the results differ: at n = %zu, %s returned %" PRIu64 " and %s returned %" PRIu64
                ". If they should agree, one of them is wrong, or changes its input without a "
                "lab_reset.",
                n, lab.variants[first].name, results[first], lab.variants[i].name, results[i]);
    }
}
