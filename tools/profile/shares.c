#include "profile/shares.h"

#include "cli/model/nearest.h"
#include "common/gauge.h"
#include "common/machine.h"

#include <inttypes.h>
#include <math.h>

struct interval sampled_share(double seen, double samples) {
    const double z = 1.96, share = seen / samples, added = z * z / samples,
                 middle = (share + added / 2) / (1 + added),
                 reach = z * sqrt((share * (1 - share) + added / 4) / samples) / (1 + added);
    return (struct interval){share, fmax(middle - reach, 0), fmin(middle + reach, 1)};
}

// The two errors are independent, so they add as squares.
static struct interval product(struct interval a, struct interval b) {
    const double value = a.value * b.value;
    return (struct interval){
        value, fmax(value - hypot((a.value - a.low) * b.value, (b.value - b.low) * a.value), 0),
        fmin(value + hypot((a.high - a.value) * b.value, (b.high - b.value) * a.value), 1)};
}

const char *share_name(const struct share *share) {
    return share->symbol ? share->symbol->name : "[kernel]";
}

static int larger_first(const void *left, const void *right) {
    const struct share *const a = left, *const b = right;
    return a->part.value == b->part.value  ? strcmp(share_name(a), share_name(b))
           : a->part.value < b->part.value ? 1
                                           : -1;
}

struct shares shares_of(const struct profile *profile, double user_seconds, double kernel_seconds) {
    // Linux divides a process's time between user and kernel by a sample at each of its own ticks,
    // of which there are at least 100 a second.
    const double seconds = user_seconds + kernel_seconds, ticks = fmax(100 * seconds, 1);
    const struct interval user = sampled_share(ticks * user_seconds / seconds, ticks);
    struct shares shares = {.user_part = user.value};
    for (size_t i = 0; i < profile->symbols.count; i++) {
        const struct symbol *const symbol = &profile->symbols.items[i];
        if (symbol->samples > 0)
            APPEND(struct share, &shares,
                   (struct share){
                       .symbol = symbol,
                       .part = product(sampled_share(symbol->samples, profile->samples), user),
                       .source = SOURCE_CLOCK});
    }
    if (kernel_seconds > 0)
        APPEND(
            struct share, &shares,
            (struct share){.part = {1 - user.value, 1 - user.high, 1 - user.low},
                           .source = SOURCE_SYSTEM,
                           .diagnosis = {BOUND_SYSTEM, "The kernel works for the program, on its "
                                                       "system calls and its page faults."}});
    if (shares.count > 0)
        qsort(shares.items, shares.count, sizeof *shares.items, larger_first);
    return shares;
}

// For a library's function: the user's own that it is most often called on behalf of.
static const struct symbol *caller_of(const struct profile *profile, const struct symbol *symbol) {
    const struct symbol *const all = profile->symbols.items;
    size_t *const votes = NEW(size_t, profile->symbols.count), best = 0;
    for (size_t i = 0; i < profile->stacks.count && is_library(symbol); i++) {
        const struct stack *const stack = &profile->stacks.items[i];
        if (stack->count == 0 || &all[stack->items[0].symbol] != symbol)
            continue;
        size_t level = 1;
        while (level < stack->count && is_library(&all[stack->items[level].symbol]))
            level++;
        if (level < stack->count && ++votes[stack->items[level].symbol] > votes[best])
            best = stack->items[level].symbol;
    }
    return votes[best] > 0 ? &all[best] : NULL;
}

static void read_code(struct program *program, const struct profile *profile, struct share *share) {
    const struct code code = disassemble(share->symbol);
    if (code.count == 0)
        return;
    note_command(program,
                 format_string("objdump -d --start-address=0x%" PRIx64 " --stop-address=0x%" PRIx64,
                               code.items[0].address, code.items[code.count - 1].address + 1),
                 (const char *[]){share->symbol->file, NULL});
    const struct hot_code hot = find_hot_code(&code);
    share->first = code.items[hot.range.first].address;
    share->last = code.items[hot.range.end - 1].address;
    add_code_evidence(&share->evidence, profile, share->symbol, &code, hot);
    if (!share->evidence.straight)
        return;
    const struct mca mca = mca_for_this_machine();
    add_model_evidence(&share->evidence, &mca, &code, hot.range);
    if (isfinite(share->evidence.model_cycles))
        note_command(program,
                     format_string("%s -mcpu=%s LOOP.s", base_name(mca.path), mca.host_cpu), NULL);
}

void examine(struct program *program, const struct profile *profile, struct shares *shares,
             double seconds) {
    enum { MOST_HOT = 4 };
    const double deadline_ns = now_ns() + 1e9 * seconds;
    for (size_t i = 0, chosen = 0; i < shares->count && chosen < MOST_HOT; i++) {
        struct share *const share = &shares->items[i];
        share->examined = share->part.value >= (i == 0 ? 0.03 : 0.1);
        if (!share->examined || !share->symbol)
            continue;
        chosen++;
        share->caller = caller_of(profile, share->symbol);
        share->evidence = kernel_evidence(profile, share->symbol, program->kernel_seconds);
        const bool in_time = now_ns() < deadline_ns;
        if (in_time)
            read_code(program, profile, share);
        share->diagnosis =
            diagnose(&share->evidence, machine_cache(1).bytes, machine_cache(2).bytes);
        if (!in_time && share->diagnosis.bound == BOUND_UNKNOWN)
            share->diagnosis.reason = "--seconds left no time to read its code.";
    }
}
