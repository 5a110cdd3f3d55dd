#include "common/sibling.h"

#include "common/machine.h"
#include "common/stats.h"

#include <math.h>

// Halfway between the empty loop's one cycle alone and its two on a shared core.
static const double shared_loop_cycles = 1.5;
// A core with a front end for each thread only shares its units, so there the loop slows by 4 to
// 17%.
static const double hindered_loop_cycles = 1.03;
// Timings of an undisturbed gauge agree within 2%, even by a clock that ticks every 100 ns.
static const double agreement = 1.02;
// A sibling that is awake slows the window by more than 12%, but one that wakes for part of a
// timing gives anything in between. So that is how far above the level to look for scatter.
static const double neighbourhood = 1.12;
// Fewer timings than this, or than one in 500, may agree by chance.
enum { FEWEST_AGREEING = 8, ONE_IN = 500 };

bool sibling_possible(void) {
#if defined(__x86_64__)
    return machine_has_sibling() || machine_is_virtual();
#else
    return machine_has_sibling(); // The Arm cores that clouds and laptops have run one thread.
#endif
}

static size_t count_up_to(const struct numbers *sorted, size_t first, double limit) {
    size_t end = first;
    while (end < sorted->count && sorted->items[end] <= limit)
        end++;
    return end - first;
}

// The middle of the fastest group of timings that agree.
static double fastest_level(const struct numbers *sorted, bool possible) {
    const size_t group = FEWEST_AGREEING + sorted->count / ONE_IN;
    for (size_t first = 0; first + group <= sorted->count; first++) {
        const double fastest = sorted->items[first];
        if (sorted->items[first + group - 1] > fastest * agreement)
            continue;
        // A cycle that was timed a little long puts a few timings below the level.
        const size_t near = count_up_to(sorted, first, fastest * neighbourhood);
        const double level = sorted->items[first + near / 4];
        size_t agreeing = 0;
        for (size_t i = first; i < first + near; i++)
            agreeing += sibling_was_idle(sorted->items[i], level);
        return !possible || 2 * agreeing > near ? level : NAN;
    }
    return NAN;
}

double sibling_idle_level(const struct sibling_sign *signs, size_t count, bool possible) {
    struct numbers windows = {0};
    for (size_t i = 0; i < count; i++)
        if (!possible || signs[i].loop_cycles < shared_loop_cycles)
            numbers_add(&windows, signs[i].window_cycles);
    numbers_sort(&windows);
    const double level = fastest_level(&windows, possible);
    numbers_free(&windows);
    // A sibling that does the same all the time makes a level too, but the loop is slow at that
    // one.
    size_t at_level = 0, hindered = 0;
    for (size_t i = 0; possible && i < count; i++) {
        if (signs[i].loop_cycles < shared_loop_cycles &&
            sibling_was_idle(signs[i].window_cycles, level)) {
            at_level++;
            hindered += signs[i].loop_cycles > hindered_loop_cycles;
        }
    }
    return 2 * hindered > at_level ? NAN : level;
}

bool sibling_was_idle(double window_cycles, double idle_level) {
    return window_cycles <= idle_level * agreement && window_cycles >= idle_level / agreement;
}
