#include "profile/clues.h"

#include <unistd.h>

// perf sees no kernel code, but a tick that falls there leaves a gap in the samples. So the
// kernel's time, which the system reports for the whole run, is divided up as the gaps are.
struct clues kernel_clues(const struct profile *profile, const struct function *function,
                          double kernel_seconds) {
    double missed = 0;
    for (size_t i = 0; i < profile->functions.count; i++)
        missed += profile->functions.items[i].missed;
    const double ticks = fmin(kernel_seconds * SAMPLE_HZ, missed);
    return (struct clues){
        .kernel_ratio = missed > 0 ? ticks * function->missed / missed / function->samples : 0,
        .instructions = NAN,
        .after_system_calls = NAN,
        .after_accesses = NAN,
        .model_cycles = NAN,
        .model_throughput = NAN,
        .span = NAN};
}

// By how much a straight loop moves a register on in each iteration: 0 when it leaves the register
// alone, and NAN when it does more to it than add constants.
static double stride_of(const struct code *code, struct stretch loop, int number) {
    double stride = 0;
    for (size_t i = loop.first; number >= 0 && i <= loop.last; i++)
        if (code->items[i].written == number)
            stride += code->items[i].step != 0 ? (double)code->items[i].step : NAN;
    return fabs(stride);
}

static double access_stride(const struct code *code, struct stretch loop,
                            const struct operation *access) {
    return stride_of(code, loop, access->base) +
           stride_of(code, loop, access->index) * access->scale;
}

struct values {
    uint64_t *items;
    size_t count, capacity;
};

// Adds (base + index * scale) / unit, from the registers of each sample in the loop.
static void add_values(struct values *values, const struct function *function,
                       const struct code *code, struct stretch loop,
                       const struct operation *operand, uint64_t unit) {
    for (size_t i = 0; i < function->snapshots.count; i++) {
        const struct snapshot *const snapshot = &function->snapshots.items[i];
        const uint64_t at = snapshot->address + code->bias,
                       base = operand->base < 0 ? 0 : snapshot->registers[operand->base],
                       index = operand->index < 0 ? 0 : snapshot->registers[operand->index];
        if (at >= code->items[loop.first].address && at <= code->items[loop.last].address)
            APPEND(uint64_t, values, (base + index * (uint64_t)operand->scale) / unit);
    }
}

static int ascending(const void *left, const void *right) {
    const uint64_t *const a = left, *const b = right;
    return (*a > *b) - (*a < *b);
}

// Empties the list.
static double count_different(struct values *values) {
    double different = 0;
    if (values->count > 0)
        qsort(values->items, values->count, sizeof *values->items, ascending);
    for (size_t i = 0; i < values->count; i++)
        different += i == 0 || values->items[i] != values->items[i - 1];
    free(values->items);
    *values = (struct values){0};
    return different;
}

// A loop that makes 4 iterations each time shows at most 5 values of its counter.
static bool is_short(const struct function *function, const struct code *code,
                     struct stretch loop) {
    for (int number = 0; number < REGISTERS; number++) {
        if (!(stride_of(code, loop, number) > 0))
            continue;
        struct values values = {0};
        add_values(&values, function, code, loop, &(struct operation){.base = number, .index = -1},
                   1);
        if (count_different(&values) < 16)
            return true;
    }
    return false;
}

// Two registers may point into one array, so the samples are asked too.
static bool are_neighbours(const struct function *function, const struct code *code,
                           struct stretch loop, const struct operation *a,
                           const struct operation *b) {
    enum { NEAR_BYTES = 256 };
    struct values at = {0};
    add_values(&at, function, code, loop, a, 1);
    add_values(&at, function, code, loop, b, 1);
    size_t near = 0;
    for (size_t i = 0; i < at.count / 2; i++)
        near += at.items[i] - at.items[at.count / 2 + i] + NEAR_BYTES < (uint64_t)2 * NEAR_BYTES;
    free(at.items);
    return a->base == b->base || 4 * near > at.count;
}

// Whether a later iteration may load what this stores. `add %eax,(%rdx)` does both. A loop that
// moves on may too, as in a[i] = a[i - 1] + 1, but not if it loads the very place that it stores.
static bool is_reloaded(const struct function *function, const struct code *code,
                        struct stretch loop, const struct operation *store) {
    const bool moves_on = access_stride(code, loop, store) > 0;
    if (!moves_on && !starts_with(store->text + (*store->text == 'v'), "mov") &&
        !starts_with(store->text, "st"))
        return true;
    for (const struct operation *load = code->items + loop.first; load <= code->items + loop.last;
         load++)
        if (load->place && !load->stores && !(moves_on && same(load->place, store->place)) &&
            are_neighbours(function, code, loop, load, store))
            return true;
    return false;
}

// Whether no access before this one in the loop has the same two registers.
static bool is_first_of_array(const struct operation *first, const struct operation *access) {
    for (; first < access; first++)
        if (first->place && first->base == access->base && first->index == access->index)
            return false;
    return true;
}

// The span stays unknown when an address is worked out from data, as the registers then hold other
// things for part of each iteration.
static void add_addresses(struct clues *clues, const struct function *function,
                          const struct code *code, struct stretch loop) {
    enum { LINE_BYTES = 64, PREFETCHED_BYTES = 256 };
    const uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    const struct operation *const first = code->items + loop.first;
    struct values pages = {0};
    for (const struct operation *access = first; access <= code->items + loop.last; access++) {
        clues->reloads |= access->stores && is_reloaded(function, code, loop, access);
        if (!access->place || !is_first_of_array(first, access))
            continue;
        const double stride = access_stride(code, loop, access);
        clues->strided |= stride > PREFETCHED_BYTES;
        clues->new_bytes += stride > PREFETCHED_BYTES ? LINE_BYTES : stride;
        add_values(&pages, function, code, loop, access, page_bytes);
    }
    const double span = count_different(&pages) * (double)page_bytes;
    clues->span = isnan(clues->new_bytes) || function->snapshots.count == 0 ? NAN : span;
}

// Shares of the stretch's samples, and of its instructions.
struct part {
    double samples, instructions;
};

// The part of the stretch that lies just after the operations that `blamed` picks.
static struct part part_after(const struct code *code, struct stretch stretch,
                              bool (*blamed)(const struct operation *)) {
    bool *const follows = NEW(bool, code->count + 2);
    for (size_t i = stretch.first; i <= stretch.last; i++) {
        const struct operation *const operation = &code->items[i];
        if (!blamed(operation))
            continue;
        // x86 joins a compare and the branch after it into one, so both ways of that follow it.
        const bool joined = i < stretch.last && operation[1].kind == KIND_BRANCH;
        const uint64_t target = operation[joined].target;
        follows[i] |= operation->kind == KIND_STRING;
        follows[i + 1] = follows[i + 1 + joined] = true;
        follows[target ? code_find(code, target) : code->count] = true;
    }
    struct part part = {0};
    for (size_t i = stretch.first; i <= stretch.last; i++)
        if (follows[i])
            part = (struct part){part.samples + code->items[i].samples, part.instructions + 1};
    free(follows);
    return (struct part){part.samples / samples_in(code, stretch),
                         part.instructions / (double)(stretch.last - stretch.first + 1)};
}

static bool is_system_call(const struct operation *operation) {
    return operation->kind == KIND_SYSTEM_CALL;
}

static bool is_access(const struct operation *operation) {
    return operation->place != NULL;
}

void add_code_clues(struct clues *clues, const struct profile *profile,
                    const struct function *function, const struct code *code,
                    struct stretch stretch) {
    // A stretch with no loop starts at its first sample, which may be just after what was slow.
    stretch.first -= !stretch.loops && stretch.first > 0;
    clues->instructions = (double)(stretch.last - stretch.first + 1);
    clues->samples = samples_in(code, stretch);
    clues->part = clues->samples / function->samples;
    clues->straight = clues->loops = stretch.loops;
    double on_stack = 0;
    for (size_t i = stretch.first; i <= stretch.last; i++) {
        const struct operation *const operation = &code->items[i];
        clues->straight &= operation->kind == KIND_PLAIN || i == stretch.last;
        clues->atomics |= operation->kind == KIND_ATOMIC;
        clues->contends |= profile->threads.count > 1 && operation->stores;
        on_stack += operation->place &&
                    (strstr(operation->place, "(%rbp)") || starts_with(operation->place, "[sp,"));
    }
    clues->unoptimised =
        on_stack >= 3 && on_stack > 0.25 * clues->instructions && !is_library(function);
    clues->after_system_calls = clues->part * part_after(code, stretch, is_system_call).samples;
    const struct part after_accesses = part_after(code, stretch, is_access);
    clues->after_accesses = after_accesses.samples;
    clues->accesses = after_accesses.instructions;
    if (clues->straight) {
        clues->is_short = is_short(function, code, stretch);
        add_addresses(clues, function, code, stretch);
    }
}
