#include "profile/examine.h"

#include "base/gauge.h"
#include "base/machine.h"
#include "cli/model/nearest.h"
#include "profile/binutils.h"
#include "profile/clues.h"
#include "profile/core.h"

// For a library's function: the user's own that it is most often called on behalf of.
static const struct function *caller_of(const struct profile *profile,
                                        const struct function *function) {
    const struct function *const all = profile->functions.items;
    size_t *const votes = NEW(size_t, profile->functions.count), best = 0;
    for (size_t i = 0; i < profile->stacks.count && is_library(function); i++) {
        const struct stack *const stack = &profile->stacks.items[i];
        if (stack->count == 0 || &all[stack->items[0].function] != function)
            continue;
        size_t level = 1;
        while (level < stack->count && is_library(&all[stack->items[level].function]))
            level++;
        if (level < stack->count && ++votes[stack->items[level].function] > votes[best])
            best = stack->items[level].function;
    }
    const bool found = votes[best] > 0;
    free(votes);
    return found ? &all[best] : NULL;
}

static void add_model(struct program *program, struct clues *clues, const struct code *code,
                      struct stretch loop) {
    const struct mca mca = mca_for_this_machine();
    const struct core_cost cost = core_cost_of(&mca, code, loop);
    clues->model_cycles = cost.cycles;
    clues->model_throughput = cost.throughput;
    if (isfinite(cost.cycles)) {
        char *const line = format_string("%s -mcpu=%s LOOP.s", base_name(mca.path), mca.host_cpu);
        program_note_command(program, line, false);
        free(line);
    }
    free(mca.path);
}

static void read_code(struct program *program, const struct profile *profile, struct share *share) {
    char *command = NULL;
    struct code code = disassemble(share->function, &command);
    if (code.count > 0) {
        program_note_command(program, command, false);
        const struct stretch stretch = hot_stretch(&code);
        share->first = code.items[stretch.first].address;
        share->last = code.items[stretch.last].address;
        add_code_clues(&share->clues, profile, share->function, &code, stretch);
        if (share->clues.straight)
            add_model(program, &share->clues, &code, stretch);
    }
    free(command);
    code_free(&code);
}

void examine(struct program *program, const struct profile *profile, struct shares *shares,
             double seconds) {
    enum { MOST_HOT = 4 };
    const double deadline_ns = now_ns() + 1e9 * seconds;
    for (size_t i = 0, chosen = 0; i < shares->count && chosen < MOST_HOT; i++) {
        struct share *const share = &shares->items[i];
        share->examined = share->part.value >= (i == 0 ? 0.03 : 0.1);
        if (!share->examined || !share->function)
            continue;
        chosen++;
        share->caller = caller_of(profile, share->function);
        share->clues = kernel_clues(profile, share->function, program->kernel_seconds);
        const bool in_time = now_ns() < deadline_ns;
        if (in_time)
            read_code(program, profile, share);
        share->diagnosis =
            find_cause(&share->clues, machine_cache(1).bytes, machine_cache(2).bytes);
        if (!in_time && share->diagnosis.cause == CAUSE_UNKNOWN)
            share->diagnosis.reason = "--seconds left no time to read its code.";
    }
}
