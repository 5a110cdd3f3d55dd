// --debug: calls a variant in this very process, where gdb or a sanitizer can see it fail.
//
// A measurement hides a crash on purpose: it happens in a child, and comes back as one line. Here
// there is no child and no watchdog, and what the variant prints goes to stdout. `tools/lab debug`
// builds the lab with AddressSanitizer and runs this.
#include "harness/run/debug.h"

#include "harness/data/pages.h"
#include "harness/data/workload.h"
#include "harness/report/faults.h"
#include "harness/request/availability.h"
#include "harness/run/call.h"
#include "harness/run/small_sizes.h"

#include <dlfcn.h>

// AddressSanitizer's functions are looked up by name, as only some builds have them.
union sanitizer_function {
    void *found;
    void (*mark)(const volatile void *start, size_t length);
    void (*on_report)(void (*callback)(const char *report));
    void *(*address)(void);
};

static union sanitizer_function sanitizer(const char *name) {
    return (union sanitizer_function){dlsym(RTLD_DEFAULT, name)};
}

// The slack is what lies between an array's end and the guard page. An access there does not crash.
static struct array {
    const char *name;
    const unsigned char *start;
    size_t bytes, slack;
} arrays[3];

static struct array array_of(const char *name, union lab_array array, double bytes) {
    return (struct array){name, array.bytes, (size_t)bytes,
                          pages_length(bytes, LAB_ANY_PAGES) - (size_t)bytes};
}

static void mark_slack(const char *function) {
    const union sanitizer_function how = sanitizer(function);
    for (size_t i = 0; how.found && i < COUNT_OF(arrays); i++)
        how.mark(arrays[i].start + arrays[i].bytes, arrays[i].slack);
}

static void place_address(const unsigned char *address) {
    for (const struct array *array = arrays; array < arrays + COUNT_OF(arrays); array++) {
        const intptr_t offset = (intptr_t)address - (intptr_t)array->start;
        const intptr_t page = (intptr_t)lab_page_bytes();
        if (offset >= -page && offset < (intptr_t)(array->bytes + array->slack) + page)
            complain(
                "at n = %zu, data->%s has %zu bytes, and %s went to byte %zd of it%s", board->n,
                array->name, array->bytes, lab.variants[board->variant].name, (ssize_t)offset,
                offset >= 0 && (size_t)offset < array->bytes ? "; an input may only be read" : "");
    }
}

static void explain_report(const char *report) {
    (void)report;
    const union sanitizer_function get = sanitizer("__asan_get_report_address");
    if (get.found)
        place_address(get.address());
}

// Without a sanitizer, a write there still shows: the slack of `out` was all zeros.
static bool slack_is_untouched(const struct array *out) {
    for (const unsigned char *at = out->start + out->bytes, *end = at + out->slack; at < end;
         at++) {
        if (*at) {
            place_address(at);
            return false;
        }
    }
    return true;
}

static bool debug_call(size_t variant, const struct lab_data *data) {
    const struct lab_shape shape = lab.shape((double)data->n);
    arrays[0] = array_of("a", data->a, shape.a);
    arrays[1] = array_of("b", data->b, shape.b);
    arrays[2] = array_of("out", data->out, shape.out);
    const uint64_t expected = check_prepare(variant, data);
    complain("calling %s at n = %zu", lab.variants[variant].name, data->n);
    variant_begins(variant, data->n);
    mark_slack("__asan_poison_memory_region");
    const uint64_t result = lab.variants[variant].threads > 1 ? call_of(variant)(data)
                                                              : lab.variants[variant].run(data);
    mark_slack("__asan_unpoison_memory_region");

    struct fault faults[LAB_MAX_VARIANTS] = {0};
    faults[variant] = tidy_after_call();
    if (faults[variant].kind == FAULT_NONE)
        faults[variant] = compare_answers(variant, answer_of(variant, data, result), expected);
    faults[variant].n = data->n;
    return slack_is_untouched(&arrays[2]) && !report_faults(faults);
}

static bool debug_on(const struct job *job, const struct lab_data *data) {
    bool right = true;
    for (size_t i = 0; i < LAB_MAX_VARIANTS && right; i++)
        right = !job->chosen[i] || !can_run_at(i, data->n) || debug_call(i, data);
    workload_destroy(data);
    return right;
}

bool run_debug(const struct job *job) {
    setvbuf(stdout, NULL, _IONBF, 0);
    end_forked_copies();
    const union sanitizer_function hook = sanitizer("__asan_set_error_report_callback");
    if (hook.found)
        hook.on_report(explain_report);
    for (size_t i = 0; small_size(i) > 0; i++)
        if (!debug_on(job, workload_create_small(job, small_size(i))))
            return false;
    return debug_on(job, workload_create(job));
}
