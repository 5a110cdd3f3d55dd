#include "profile/bound.h"

#include <math.h>
#include <unistd.h>

const char *bound_name(enum bound bound) {
    static const char *const names[BOUND_COUNT] = {[BOUND_UNKNOWN] = "unknown",
                                                   [BOUND_LATENCY] = "latency",
                                                   [BOUND_PORTS] = "ports",
                                                   [BOUND_MEMORY] = "memory",
                                                   [BOUND_SYSTEM] = "system"};
    return names[bound];
}

// perf sees no kernel code, but a tick that falls there leaves a gap in the samples. So the
// kernel's time, which the system reports for the whole run, is divided up as the gaps are.
struct evidence kernel_evidence(const struct profile *profile, const struct symbol *symbol,
                                double kernel_seconds) {
    double missed = 0;
    for (size_t i = 0; i < profile->symbols.count; i++)
        missed += profile->symbols.items[i].missed_ticks;
    const double ticks = fmin(kernel_seconds * SAMPLE_HZ, missed);
    return (struct evidence){
        .kernel_ratio = missed > 0 ? ticks * symbol->missed_ticks / missed / symbol->samples : 0,
        .instructions = NAN,
        .after_system_calls = NAN,
        .after_accesses = NAN,
        .model_cycles = NAN,
        .model_throughput = NAN,
        .span = NAN};
}

// A loop with no branch or call inside it, and the function whose samples saw it run.
struct straight_loop {
    const struct instruction *first, *end;
    const struct symbol *symbol;
    uint64_t bias;
};

// How far the loop moves a register in each iteration: 0 when it leaves the register alone, and NAN
// when it does more to it than add constants.
static double register_stride(const struct straight_loop *loop, int number) {
    double stride = 0;
    for (const struct instruction *one = loop->first; number != NO_REGISTER && one < loop->end;
         one++)
        if (one->effects.written == number)
            stride += one->effects.step != 0 ? (double)one->effects.step : NAN;
    return fabs(stride);
}

static double access_stride(const struct straight_loop *loop, const struct memory_operand *access) {
    return register_stride(loop, access->base) +
           register_stride(loop, access->index) * access->scale;
}

struct values {
    uint64_t *items;
    size_t count, capacity;
};

// Adds (base + index * scale) / unit, from the registers of each sample in the loop.
static void add_values(struct values *values, const struct straight_loop *loop,
                       const struct memory_operand *operand, uint64_t unit) {
    for (size_t i = 0; i < loop->symbol->snapshots.count; i++) {
        const struct snapshot *const snapshot = &loop->symbol->snapshots.items[i];
        const uint64_t at = snapshot->address + loop->bias,
                       base = operand->base == NO_REGISTER ? 0 : snapshot->registers[operand->base],
                       index =
                           operand->index == NO_REGISTER ? 0 : snapshot->registers[operand->index];
        if (at >= loop->first->address && at <= loop->end[-1].address)
            APPEND(uint64_t, values, (base + index * (uint64_t)operand->scale) / unit);
    }
}

static int ascending(const void *left, const void *right) {
    const uint64_t *const a = left, *const b = right;
    return (*a > *b) - (*a < *b);
}

static double count_different(struct values *values) {
    double different = 0;
    if (values->count > 0)
        qsort(values->items, values->count, sizeof *values->items, ascending);
    for (size_t i = 0; i < values->count; i++)
        different += i == 0 || values->items[i] != values->items[i - 1];
    return different;
}

// A loop that makes 4 iterations each time shows at most 5 values of its counter.
static bool is_short(const struct straight_loop *loop) {
    for (int number = 0; number < REGISTER_COUNT; number++) {
        if (!(register_stride(loop, number) > 0))
            continue;
        struct values values = {0};
        add_values(&values, loop, &(struct memory_operand){.base = number, .index = NO_REGISTER},
                   1);
        if (count_different(&values) < 16)
            return true;
    }
    return false;
}

// Whether two accesses are to one array. They are if they have the same base register, or if their
// addresses are within 256 bytes in over half of the samples.
static bool are_neighbours(const struct straight_loop *loop, const struct memory_operand *a,
                           const struct memory_operand *b) {
    enum { NEAR_BYTES = 256 };
    struct arena arena = {0}; // Each store is compared with each load, over 4,000 samples.
    arena_enter(&arena);
    struct values of_a = {0}, of_b = {0};
    add_values(&of_a, loop, a, 1);
    add_values(&of_b, loop, b, 1);
    size_t near = 0;
    for (size_t i = 0; i < of_a.count && i < of_b.count; i++)
        near += of_a.items[i] - of_b.items[i] + NEAR_BYTES < (uint64_t)2 * NEAR_BYTES;
    arena_release(&arena);
    return a->base == b->base || 2 * near > of_a.count;
}

// Whether a later iteration may load what this stores. `add %eax,(%rdx)` at a fixed address does
// both. A loop that walks an array may too, as in a[i] = a[i - 1] + 1, but not in a[i] = a[i] + 1.
static bool is_reloaded(const struct straight_loop *loop, const struct instruction *storing) {
    const struct memory_operand *const store = &storing->effects.memory;
    const bool walks = access_stride(loop, store) > 0;
    const char *const name = storing->name;
    if (!walks && !starts_with(name + (*name == 'v'), "mov") && !starts_with(name, "st"))
        return true;
    for (const struct instruction *one = loop->first; one < loop->end; one++) {
        const struct memory_operand *const load = &one->effects.memory;
        if (load->text && !load->stores && !(walks && same(load->text, store->text)) &&
            are_neighbours(loop, load, store))
            return true;
    }
    return false;
}

// Whether no access before this one in the loop has the same two registers.
static bool is_first_of_array(const struct straight_loop *loop,
                              const struct instruction *accessing) {
    const struct memory_operand *const access = &accessing->effects.memory;
    for (const struct instruction *one = loop->first; one < accessing; one++)
        if (one->effects.memory.text && one->effects.memory.base == access->base &&
            one->effects.memory.index == access->index)
            return false;
    return true;
}

// The span stays unknown when an address is worked out from data, as the registers then hold other
// things for part of each iteration.
static void add_addresses(struct evidence *evidence, const struct straight_loop *loop) {
    enum { LINE_BYTES = 64, PREFETCHED_BYTES = 256 };
    const uint64_t page_bytes = (uint64_t)sysconf(_SC_PAGESIZE);
    struct values pages = {0};
    for (const struct instruction *one = loop->first; one < loop->end; one++) {
        const struct memory_operand *const access = &one->effects.memory;
        evidence->reloads |= access->stores && is_reloaded(loop, one);
        if (!access->text || !is_first_of_array(loop, one))
            continue;
        const double stride = access_stride(loop, access);
        evidence->strided |= stride > PREFETCHED_BYTES;
        evidence->new_bytes += stride > PREFETCHED_BYTES ? LINE_BYTES : stride;
        add_values(&pages, loop, access, page_bytes);
    }
    const double span = count_different(&pages) * (double)page_bytes;
    evidence->span = isnan(evidence->new_bytes) || loop->symbol->snapshots.count == 0 ? NAN : span;
}

// Shares of a range's samples, and of its instructions.
struct part {
    double samples, instructions;
};

// The part of the range that runs just after the instructions that `is_suspect` picks.
static struct part part_after(const struct code *code, struct range range,
                              bool (*is_suspect)(const struct effects *)) {
    bool *const follows = NEW(bool, code->count + 2);
    for (size_t i = range.first; i < range.end; i++) {
        const struct instruction *const one = &code->items[i];
        if (!is_suspect(&one->effects))
            continue;
        // x86 fuses a compare with the branch after it, so both ways out of that branch follow it.
        const bool fused = i + 1 < range.end && one[1].effects.flow == FLOW_BRANCH;
        follows[i] |= one->effects.kind == INSTRUCTION_STRING;
        follows[i + 1] = follows[i + 1 + fused] = true;
        if (one[fused].target != NOWHERE)
            follows[one[fused].target] = true;
    }
    struct part part = {0};
    for (size_t i = range.first; i < range.end; i++)
        if (follows[i])
            part = (struct part){part.samples + code->items[i].samples, part.instructions + 1};
    return (struct part){part.samples / samples_in(code, range),
                         part.instructions / (double)(range.end - range.first)};
}

static bool is_system_call(const struct effects *effects) {
    return effects->kind == INSTRUCTION_SYSTEM_CALL;
}

static bool is_access(const struct effects *effects) {
    return effects->memory.text != NULL;
}

void add_code_evidence(struct evidence *evidence, const struct profile *profile,
                       const struct symbol *symbol, const struct code *code, struct hot_code hot) {
    struct range range = hot.range;
    // Code with no loop starts at its first sample, which may be just after what was slow.
    range.first -= !hot.is_loop && range.first > 0;
    evidence->instructions = (double)(range.end - range.first);
    evidence->samples = samples_in(code, range);
    evidence->part = evidence->samples / symbol->samples;
    evidence->straight = evidence->is_loop = hot.is_loop;
    double on_stack = 0;
    for (size_t i = range.first; i < range.end; i++) {
        const struct effects *const effects = &code->items[i].effects;
        const char *const address = effects->memory.text;
        evidence->straight &=
            i + 1 == range.end ? code->items[i].target == range.first
                               : effects->kind == INSTRUCTION_PLAIN && effects->flow == FLOW_ONWARD;
        evidence->atomics |= effects->kind == INSTRUCTION_ATOMIC;
        evidence->may_contend |= profile->threads.count > 1 && effects->memory.stores;
        on_stack += address && (strstr(address, "(%rbp)") || starts_with(address, "[sp,"));
    }
    evidence->unoptimised =
        on_stack >= 3 && on_stack > 0.25 * evidence->instructions && !is_library(symbol);
    evidence->after_system_calls = evidence->part * part_after(code, range, is_system_call).samples;
    const struct part after_accesses = part_after(code, range, is_access);
    evidence->after_accesses = after_accesses.samples;
    evidence->accesses = after_accesses.instructions;
    if (evidence->straight) {
        const struct straight_loop loop = {code->items + range.first, code->items + range.end,
                                           symbol, code->bias};
        evidence->is_short = is_short(&loop);
        add_addresses(evidence, &loop);
    }
}

// A register from 15 down to 8 that the loop does not name after `prefix`; else NO_REGISTER.
static int spare_register(const struct code *code, struct range loop, const char *prefix) {
    for (int number = 15; number >= 8; number--) {
        const char *const name = format_string("%s%d", prefix, number);
        size_t at = loop.first;
        while (at < loop.end && !strstr(code->items[at].text, name))
            at++;
        if (at == loop.end)
            return number;
    }
    return NO_REGISTER;
}

// llvm-mca holds back the load of x86's `add (%rdi),%rax` until rax is ready, and so sees a chain
// of 6 cycles where the core has one of 1. So we give it the load and the add as two instructions.
static const char *unfused(const struct code *code, struct range loop,
                           const struct instruction *one) {
    static const char fused[] = "add sub imul and or xor adc addss addsd addps addpd subss subsd "
                                "mulss mulsd mulps mulpd paddd paddq pxor por maxsd minsd";
    const char *const text = one->text, *const address = one->effects.memory.text;
    const char *const last = strrchr(text, '%'), *const at = address ? strstr(text, address) : NULL;
    if (!at || !last || one->effects.memory.stores || strchr(text, '{') ||
        !(is_one_of(one->name + (*one->name == 'v'), fused) || starts_with(one->name, "vf")))
        return text;
    const bool vector = strstr(last, "mm") != NULL;
    const int number = spare_register(code, loop, vector ? "mm" : "r");
    if (number == NO_REGISTER)
        return text;
    const char *const spare =
        vector ? format_string("%%%cmm%d", last[1], number)
               : format_string("%%r%d%s", number, one->effects.narrow ? "d" : "");
    return format_string("%s %s,%s\n%.*s%s%s", vector ? "vmovups" : "mov", address, spare,
                         (int)(at - text), text, spare, at + strlen(address));
}

void add_model_evidence(struct evidence *evidence, const struct mca *mca, const struct code *code,
                        struct range loop) {
    enum { ITERATIONS = 400 };
    if (!mca->path || !*mca->host_cpu)
        return;
    struct text assembly = {0};
    for (size_t i = loop.first; i < loop.end; i++) {
        const struct instruction *const one = &code->items[i];
        const bool as_nop = strstr(one->text, "nop") || starts_with(one->name, "endbr") ||
                            starts_with(one->name, "adr");
        text_printf(&assembly, "%s\n", as_nop ? "nop" : unfused(code, loop, one));
    }
    const struct finished run = mca_run(mca, (struct mca_target){ISA_HOST, mca->host_cpu},
                                        text_take(&assembly), ITERATIONS, MCA_SUMMARY);
    struct mca_report report;
    if (run.succeeded && !strstr(run.err, "error:") && mca_report_parse(run.out, &report)) {
        evidence->model_throughput = fmax(report.block_rthroughput, mca_busiest_port(&report));
        evidence->model_cycles = fmax(report.cycles / ITERATIONS, evidence->model_throughput);
    }
}

static struct diagnosis unknown(const char *reason) {
    return (struct diagnosis){BOUND_UNKNOWN, reason};
}

// A small gap is only the model rounding a group of instructions up to a whole cycle.
static bool waits_in_model(const struct evidence *evidence) {
    return evidence->model_cycles > 1.45 * evidence->model_throughput &&
           evidence->model_cycles > evidence->model_throughput + 0.6;
}

// The loop does not wait for memory, so the model's assumptions hold.
static struct diagnosis within_core(const struct evidence *evidence) {
    if (evidence->reloads)
        return unknown("It loads what it has stored, so a chain may run through memory, where the "
                       "model cannot see it.");
    if (isnan(evidence->model_cycles))
        return unknown("It does not wait for memory. Telling latency from ports needs llvm-mca, "
                       "with a model of this CPU and these instructions.");
    return waits_in_model(evidence)
               ? (struct diagnosis){BOUND_LATENCY,
                                    "Each iteration waits for a result of the one before."}
               : (struct diagnosis){BOUND_PORTS, "The core is busy all the time: only fewer or "
                                                 "cheaper instructions help."};
}

struct diagnosis diagnose(const struct evidence *evidence, double l1, double l2) {
    if (evidence->kernel_ratio > 1 || evidence->after_system_calls > 0.5)
        return (struct diagnosis){BOUND_SYSTEM, "It keeps the kernel busy, with system calls or "
                                                "with page faults on memory that is new."};
    if (isnan(evidence->instructions))
        return unknown("Its code cannot be read: that takes objdump, and code in a file.");
    if (evidence->atomics)
        return unknown("It has atomic instructions, as a lock does, which the model does not see.");
    if (!evidence->is_loop)
        return unknown("No one loop in it has most of its time.");
    if (!evidence->straight)
        return unknown("Its hot loop has branches or calls inside. Samples do not show which way "
                       "they go, or whether they are mispredicted.");
    if (evidence->part < 0.9)
        return unknown("Over a tenth of its time lies outside its hot loop.");
    if (evidence->samples < 100)
        return unknown("It has under 100 samples, which are too few to go by; give it more work.");
    if (evidence->is_short)
        return unknown("Its hot loop ends after a few iterations, and the model is of a long one.");
    if (evidence->may_contend)
        return unknown("Its threads may write to one cache line, which the model does not see.");
    // If no access were slow, the instructions after them would get about their share of the
    // samples. A loop stalls when they get at least 70%, and halfway from that share to all.
    const bool stalls = evidence->after_accesses >= fmax(0.7, (1 + evidence->accesses) / 2);
    // Samples can gather after a load in a short, fast loop too. But prefetchers keep up with a
    // loop that wants up to 12 bytes in each cycle.
    const bool wants_much = evidence->new_bytes > 12 * evidence->model_cycles;
    if (stalls && wants_much && evidence->span > l2 && !waits_in_model(evidence))
        return (struct diagnosis){BOUND_MEMORY,
                                  "It waits for data that is not in the nearest caches."};
    if (evidence->span <= l1 || evidence->after_accesses < 0.15)
        return within_core(evidence);
    return unknown("Its loads and stores may miss the caches, and the samples do not show whether "
                   "that is what it waits for.");
}
