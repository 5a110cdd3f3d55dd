#include "profile/shares.h"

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
    return share->function ? share->function->name : "[kernel]";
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
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *const function = &profile->functions.items[i];
        if (function->samples > 0)
            APPEND(struct share, &shares,
                   (struct share){
                       .function = function,
                       .part = product(sampled_share(function->samples, profile->samples), user),
                       .source = SOURCE_CLOCK});
    }
    if (kernel_seconds > 0)
        APPEND(
            struct share, &shares,
            (struct share){.part = {1 - user.value, 1 - user.high, 1 - user.low},
                           .source = SOURCE_SYSTEM,
                           .diagnosis = {CAUSE_SYSTEM, "The kernel works for the program, on its "
                                                       "system calls and its page faults."}});
    if (shares.count > 0)
        qsort(shares.items, shares.count, sizeof *shares.items, larger_first);
    return shares;
}
