#include "harness/time/summary.h"

#include <math.h>

// Low enough to pass under the samples that an interrupt hit, and above the few that seem fast
// because their cycle was timed a little long.
static const double value_quantile = 0.1;
// Among crowded samples the fastest 2% are those in which the sibling did least.
static const double crowded_quantile = 0.02;
// Twelve quiet samples agree with thousands. A slow call cannot be made that often, so there one in
// eight will do, but never one alone.
enum { ENOUGH_QUIET = 12, FEWEST_QUIET = 2 };
// Modes are looked for among 32 samples or more. Each has a tenth of them, and they are 8% apart.
enum { FEWEST_FOR_MODES = 32 };
static const double least_mode_share = 0.1, least_mode_gap = 1.08;
// The step in which shares are tried. The samples within one step of the divide may be stragglers.
static const double share_step = 0.025;

static double cost_of(const struct timing *timing) {
    return isnan(timing->cycles) ? timing->ns : timing->cycles;
}

static bool enough_quiet(size_t quiet, size_t all) {
    return quiet >= ENOUGH_QUIET || (quiet >= FEWEST_QUIET && quiet * FAIR_ONE_IN >= all);
}

// The costs that belong to the usual mode, and the other mode as a multiple of it.
struct mode {
    double least, most, other;
};

static const struct mode one_mode = {0, INFINITY, NAN};

// Two modes show in the sorted costs as a jump that is larger than the width of either side.
static struct mode usual_mode(const struct numbers *sorted) {
    struct mode mode = one_mode;
    double widest = least_mode_gap;
    for (int step = 0; sorted->count >= FEWEST_FOR_MODES; step++) {
        const double fast = least_mode_share + step * share_step, slow = 1 - fast;
        if (slow < least_mode_share)
            break;
        const double below = sorted_quantile(sorted, fast - share_step);
        const double above = sorted_quantile(sorted, fast + share_step);
        const double fast_width = below / sorted_quantile(sorted, fast / 4);
        const double slow_width = sorted_quantile(sorted, 1 - slow / 4) / above;
        if (above / below <= fmax(widest, fast_width * slow_width))
            continue;
        widest = above / below;
        const double divide = sqrt(below * above);
        const double ratio =
            sorted_quantile(sorted, 1 - slow / 2) / sorted_quantile(sorted, fast / 2);
        mode = fast >= slow ? (struct mode){0, divide, ratio}
                            : (struct mode){divide, INFINITY, 1 / ratio};
    }
    return mode;
}

// Frees the numbers. The scatter is up to the median, or from a median up to the upper quartile.
static struct scattered scattered_of(struct numbers *numbers, double fraction) {
    numbers_sort(numbers);
    const double value = sorted_quantile(numbers, fraction);
    const double ordinary = sorted_quantile(numbers, fraction < 0.5 ? 0.5 : 0.75);
    numbers_free(numbers);
    return (struct scattered){value, ordinary / value};
}

double scatter_among(struct numbers *timings) {
    return scattered_of(timings, value_quantile).scatter;
}

struct summary summarise(struct timings timings, bool threads) {
    struct numbers quiet = {0};
    for (size_t i = 0; i < timings.count; i++)
        if (timings.items[i].quiet)
            numbers_add(&quiet, cost_of(&timings.items[i]));
    numbers_sort(&quiet);
    const bool crowded = timings.count > 0 && !enough_quiet(quiet.count, timings.count);
    const double fraction = threads ? 0.5 : crowded ? crowded_quantile : value_quantile;
    const struct mode mode = threads ? one_mode : usual_mode(&quiet);
    struct summary summary = {.quiet = quiet.count, .crowded = crowded, .other_mode = mode.other};
    numbers_free(&quiet);

    struct numbers ns = {0}, cycles = {0}, stretches[STRETCHES] = {0};
    size_t in_other_mode[STRETCHES] = {0};
    for (size_t i = 0; i < timings.count; i++) {
        const struct timing *const timing = &timings.items[i];
        const double cost = cost_of(timing);
        if (!(crowded || timing->quiet))
            continue;
        if (cost < mode.least || cost > mode.most) {
            in_other_mode[timing->stretch]++;
            continue;
        }
        numbers_add(&ns, timing->ns);
        numbers_add(&stretches[timing->stretch], cost);
        if (!isnan(timing->cycles))
            numbers_add(&cycles, timing->cycles);
    }
    summary.samples = ns.count;
    summary.ns = scattered_of(&ns, fraction);
    summary.cycles = scattered_of(&cycles, fraction);
    summary.cost = isnan(summary.cycles.value) ? summary.ns : summary.cycles;
    for (size_t i = 0; i < STRETCHES; i++) {
        summary.other_lasts |= in_other_mode[i] > stretches[i].count + FEWEST_QUIET;
        summary.by_stretch[i] = scattered_of(&stretches[i], fraction).value;
    }
    return summary;
}
