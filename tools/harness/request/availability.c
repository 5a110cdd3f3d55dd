// Which variants can run here.
//
// A variant may need instructions, cores, pages or a cache that this machine does not have. It is
// then left out: it gets no figures, one line on stderr gives the reason, and the others still
// run. If the user asked for it by name, that is an error instead.
#include "harness/request/availability.h"

#include "base/table.h"
#include "harness/data/pages.h"
#include "harness/report/record.h"
#include "harness/request/identity.h"
#include "harness/run/crew.h"

static const char *withheld[LAB_MAX_VARIANTS];

void withhold_variant(size_t variant, const char *reason) {
    withheld[variant] = reason;
}

// For these reasons a variant still gives the right result, so it is still checked.
static const char *why_pointless(const struct lab_variant *variant) {
    const char *reason = variant->lacks ? variant->lacks() : NULL;
    if (!reason && variant->needs_huge_pages)
        reason = why_no_huge_pages();
    if (!reason && variant->threads > 1)
        reason = why_no_crew(variant->threads);
    return reason;
}

static void leave_out(struct job *job, size_t variant, const char *reason, bool is_error) {
    if (is_error)
        fail(STATUS_FAILED, "cannot measure %s, as %s", lab.variants[variant].name, reason);
    announce_omission(lab.variants[variant].name, reason);
    job->chosen[variant] = false;
}

void choose_variants(struct job *job) {
    job->named = job_has_variants(job);
    for (size_t i = 0; i < variant_count(); i++) {
        const struct lab_variant *const variant = &lab.variants[i];
        if (withheld[i] && job->chosen[i])
            fail(STATUS_USAGE, "cannot measure %s, as %s", variant->name, withheld[i]);
        if (withheld[i])
            record_omission(variant->name, withheld[i]);
        if (withheld[i] || (job->named && !job->chosen[i]))
            continue;
        const bool runs = !variant->runs_here || variant->runs_here();
        if (!runs && job->named)
            fail(STATUS_FAILED, "this CPU lacks the instructions of %s; choose another variant",
                 variant->name);
        const char *const reason =
            runs ? why_pointless(variant) : "this CPU lacks its instructions";
        job->chosen[i] = true;
        job->only_checked[i] = reason && runs;
        if (reason)
            leave_out(job, i, reason, job->named);
    }
}

bool can_run_at(size_t variant, size_t n) {
    return !lab.variants[variant].cannot_run || !lab.variants[variant].cannot_run(n);
}

void drop_for_size(struct job *job, bool in_sweep) {
    struct strings slow = {0};
    for (size_t i = 0; i < variant_count(); i++) {
        const struct lab_variant *const variant = &lab.variants[i];
        if (job->chosen[i] && !can_run_at(i, job->n))
            leave_out(job, i, variant->cannot_run(job->n), job->named && !in_sweep);
        if (job->chosen[i] && !job->named && variant->largest > 0 && job->n > variant->largest) {
            job->chosen[i] = false;
            record_omission(variant->name, "it would take too long at this size");
            strings_add(&slow, variant->name);
        }
    }
    char *const names = strings_join(&slow, ", ");
    if (slow.count > 0 && !in_sweep)
        print_paragraph(stderr, "note: ",
                        "left out as too slow at n = %zu: %s. Name one with --variant to run it.",
                        job->n, names);
    free(names);
    strings_free(&slow);
}

const char *why_void(size_t variant, bool threads_share_core, double huge_share) {
    if (lab.variants[variant].needs_huge_pages && !(huge_share >= 0.9))
        return "the system did not grant the huge pages that were asked for; free some memory, or "
               "ask whether they are disabled for this container";
    if (lab.variants[variant].threads > 1 && threads_share_core)
        return "its threads turned out to be on two hardware threads of one core, and so to share "
               "their caches; run again, or give the virtual machine more CPUs";
    return NULL;
}
