#include "cli/counters/tally.h"

// Records have no footer to end them, so the oldest of this many is taken to have ended.
enum { PARTIAL_LIMIT = 256 };

const struct tally *tally_named(const struct tallies *tallies, const char *name) {
    for (size_t i = 0; i < tallies->count; i++)
        if (same(tallies->items[i].event.name, name))
            return &tallies->items[i];
    return NULL;
}

// A PMU is a unit that counts. The kinds of core all count the same events, and so do numbered
// twins such as uncore_imc_0 and uncore_imc_1. On any two others, one code means two things.
static struct event_name by_family(struct event_name event) {
    const bool of_core = same(event.pmu, "cpu") || starts_with(event.pmu, "cpu_") ||
                         starts_with(event.pmu, "armv") || starts_with(event.pmu, "apple_");
    char *const number = strrchr(event.pmu, '_');
    if (of_core)
        event.pmu[0] = '\0';
    else if (number && !number[1 + strspn(number + 1, "0123456789")])
        *number = '\0';
    return event;
}

static struct tally *find_or_add(struct tallies *tallies, const struct event_name *event) {
    for (size_t i = 0; i < tallies->count; i++)
        if (same(tallies->items[i].event.name, event->name) &&
            same(tallies->items[i].event.pmu, event->pmu) &&
            same(tallies->items[i].event.modifier, event->modifier))
            return &tallies->items[i];
    if (tallies->count == EVENT_LIMIT) {
        tallies->overflowed = true;
        return NULL;
    }
    APPEND(struct tally, tallies,
           (struct tally){.event = *event, .min = INFINITY, .max = -INFINITY});
    return &tallies->items[tallies->count - 1];
}

// perf scales each kind of core's count up to the whole run, so their plain sum counts it twice.
// Shares that fall short of the whole were multiplexed too, and are scaled up together.
// But where whole CPUs are counted, all kinds run at once: a share is then multiplexing alone, and
// the plain sum is right. Shares that add up to more than the whole show that too.
static void settle(struct tallies *tallies, const struct partial *partial) {
    struct tally *const tally = &tallies->items[partial->tally];
    tally->mentions++;
    tally->supported |= partial->state != READING_NOT_SUPPORTED;
    if (partial->state != READING_COUNTED)
        return;
    const bool whole = partial->share > 0.9995 && strchr(partial->pmus + 1, ' ');
    const bool at_once = tallies->system_wide || partial->share > 1.005 || *tally->event.pmu;
    long double value =
        at_once ? partial->estimated : partial->counted / (whole ? 1 : partial->share);
    value = tally->fractional ? value : roundl(value);
    tally->ranks++;
    tally->sum += value;
    tally->min = fminl(tally->min, value);
    tally->max = fmaxl(tally->max, value);
    tally->scaled |= partial->scaled;
}

static void pour(struct partial *partial, const struct reading *reading) {
    const size_t used = strlen(partial->pmus);
    snprintf(partial->pmus + used, sizeof partial->pmus - used, "%s%s", used ? " " : "",
             *reading->event.pmu ? reading->event.pmu : "-");
    if (reading->amount.state > partial->state)
        partial->state = reading->amount.state;
    if (reading->amount.state != READING_COUNTED)
        return;
    // A share that prints as 0.00% is below 0.005%, and not nothing.
    const double share = fmax(reading->share, 0.000025);
    partial->counted += reading->amount.value * share;
    partial->estimated += reading->amount.value;
    partial->share += share;
    partial->scaled |= share < 1;
}

// Among interleaved reports, the other half of a count is the one whose share completes it.
static struct partial *partner(struct partials *partials, size_t tally,
                               const struct reading *reading) {
    const double share = reading->amount.state == READING_COUNTED ? reading->share : 0;
    struct partial *best = NULL;
    for (size_t i = 0; i < partials->count; i++) {
        struct partial *const other = &partials->items[i];
        if (other->tally == tally && !same(other->pmus, "-") &&
            !is_one_of(reading->event.pmu, other->pmus) &&
            (!best || fabs(other->share + share - 1) < fabs(best->share + share - 1)))
            best = other;
    }
    return best;
}

static bool is_repeat(const struct partials *partials, size_t tally, const char *pmu) {
    for (size_t i = 0; i < partials->count; i++)
        if (partials->items[i].tally == tally && partials->items[i].state == READING_COUNTED &&
            is_one_of(*pmu ? pmu : "-", partials->items[i].pmus))
            return true;
    return false;
}

struct tally *tally_add(struct tallies *tallies, struct partials *partials,
                        const struct reading *reading, bool alone) {
    const struct event_name event = by_family(reading->event);
    struct tally *const tally = find_or_add(tallies, &event);
    if (!tally)
        return NULL;
    const size_t index = (size_t)(tally - tallies->items);
    if (*reading->unit)
        memcpy(tally->unit, reading->unit, sizeof tally->unit);
    tally->fractional |=
        reading->amount.decimals == 2 || reading->amount.value != floorl(reading->amount.value);
    if (alone && is_repeat(partials, index, reading->event.pmu))
        return tally;
    struct partial *const other = *reading->event.pmu ? partner(partials, index, reading) : NULL;
    struct partial fresh = {.tally = index};
    pour(other ? other : &fresh, reading);
    if (other)
        return tally;
    if (!alone && !*reading->event.pmu) {
        settle(tallies, &fresh);
        return tally;
    }
    if (partials->count == PARTIAL_LIMIT) {
        settle(tallies, &partials->items[0]);
        memmove(partials->items, partials->items + 1, --partials->count * sizeof fresh);
    }
    APPEND(struct partial, partials, fresh);
    return tally;
}

void tally_settle(struct tallies *tallies, struct partials *partials) {
    for (size_t i = 0; i < partials->count; i++)
        settle(tallies, &partials->items[i]);
    partials->count = 0;
}

void tally_remove(struct tallies *tallies, size_t index) {
    memmove(tallies->items + index, tallies->items + index + 1,
            (--tallies->count - index) * sizeof(struct tally));
}

static void absorb(struct tally *into, const struct tally *from) {
    into->mentions += from->mentions;
    into->ranks += from->ranks;
    into->sum += from->sum;
    into->min = fminl(into->min, from->min);
    into->max = fmaxl(into->max, from->max);
    into->fractional |= from->fractional;
    into->scaled |= from->scaled;
    into->supported |= from->supported;
    into->mended |= from->mended;
}

void tally_part_pmus(struct tallies *tallies) {
    bool shared[EVENT_LIMIT] = {false};
    for (size_t i = 0; i < tallies->count; i++)
        for (size_t j = 0; j < tallies->count; j++)
            shared[i] |= same(tallies->items[i].event.name, tallies->items[j].event.name) &&
                         !same(tallies->items[i].event.pmu, tallies->items[j].event.pmu);
    for (size_t i = 0; i < tallies->count; i++) {
        const struct event_name parts = tallies->items[i].event;
        if (shared[i] && *parts.pmu)
            snprintf(tallies->items[i].event.name, sizeof parts.name, "%s/%.80s/", parts.pmu,
                     parts.name);
    }
}

void tally_join_modifiers(struct tallies *tallies, size_t reports) {
    for (size_t i = 0; i < tallies->count; i++) {
        const struct event_name event = tallies->items[i].event;
        size_t mentions = 0, forms = 0;
        for (size_t j = i; j < tallies->count; j++)
            if (same(tallies->items[j].event.name, event.name)) {
                mentions += tallies->items[j].mentions;
                forms++;
            }
        for (size_t j = tallies->count; forms > 1 && j-- > i;) {
            struct event_name *const other = &tallies->items[j].event;
            if (!same(other->name, event.name))
                continue;
            if (mentions > reports && *other->modifier) {
                const struct event_name parts = *other;
                snprintf(other->name, sizeof other->name, "%.110s:%s", parts.name, parts.modifier);
            } else if (mentions <= reports && j > i) {
                absorb(&tallies->items[i], &tallies->items[j]);
                tally_remove(tallies, j);
            }
        }
    }
}

const char *count_status_name(enum count_status status) {
    static const char *const names[] = {
        [COUNT_OK] = "ok",
        [COUNT_SCALED] = "scaled",
        [COUNT_FAILED] = "failed",
        [COUNT_INCOMPLETE] = "incomplete",
        [COUNT_NOT_COUNTED] = "not-counted",
        [COUNT_NOT_SUPPORTED] = "not-supported",
    };
    return names[status];
}
