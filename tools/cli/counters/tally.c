#include "cli/counters/tally.h"

#include <math.h>

// CSV and JSON reports have no footer. So once this many counts are pending, the oldest is taken to
// be complete.
enum { PENDING_LIMIT = 256 };

const struct tally *tally_named(const struct tallies *tallies, const char *name) {
    for (size_t i = 0; i < tallies->count; i++)
        if (same(tallies->items[i].event.name, name))
            return &tallies->items[i];
    return NULL;
}

// A PMU is a unit that counts events. Those of all kinds of core count the same events, and so do
// numbered instances such as uncore_imc_0 and uncore_imc_1, so these share a tally. On any two
// other PMUs, one code such as event=0x4 means two things.
static struct event_name without_instance(struct event_name event) {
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

// perf scales each kind of core's count up to the whole run, so their plain sum would count the run
// twice. Each is weighted by its share instead: 10 for 20% of the run and 60 for 80% make 50. If
// the shares add up to less than 100%, the counter was multiplexed too, and that is scaled up.
//
// But where whole CPUs are counted, all kinds run at once. A share is then multiplexing alone, and
// the plain sum is right. Shares that add up to more than 100% show that case too.
static void add_to_tally(struct tallies *tallies, const struct pending_count *count) {
    struct tally *const tally = &tallies->items[count->tally];
    tally->reports++;
    tally->supported |= count->state != READING_NOT_SUPPORTED;
    if (count->state != READING_COUNTED)
        return;
    const bool whole = count->share > 0.9995 && strchr(count->pmus + 1, ' ');
    const bool at_once = tallies->system_wide || count->share > 1.005 || *tally->event.pmu;
    long double value = at_once ? count->estimated : count->counted / (whole ? 1 : count->share);
    value = tally->fractional ? value : roundl(value);
    tally->ranks++;
    tally->sum += value;
    tally->min = fminl(tally->min, value);
    tally->max = fmaxl(tally->max, value);
    tally->scaled |= count->scaled;
}

static void add_line(struct pending_count *count, const struct reading *reading) {
    const size_t used = strlen(count->pmus);
    snprintf(count->pmus + used, sizeof count->pmus - used, "%s%s", used ? " " : "",
             *reading->event.pmu ? reading->event.pmu : "-");
    if (reading->amount.state > count->state)
        count->state = reading->amount.state;
    if (reading->amount.state != READING_COUNTED)
        return;
    // A share that prints as 0.00% is below 0.005%, and not nothing.
    const double share = fmax(reading->share, 0.000025);
    count->counted += reading->amount.value * share;
    count->estimated += reading->amount.value;
    count->share += share;
    count->scaled |= share < 1;
}

// Among interleaved reports, a line belongs with the count whose share it brings nearest to 100%.
static struct pending_count *other_half(struct pending_counts *pending, size_t tally,
                                        const struct reading *reading) {
    const double share = reading->amount.state == READING_COUNTED ? reading->share : 0;
    struct pending_count *best = NULL;
    for (size_t i = 0; i < pending->count; i++) {
        struct pending_count *const other = &pending->items[i];
        if (other->tally == tally && !same(other->pmus, "-") &&
            !is_one_of(reading->event.pmu, other->pmus) &&
            (!best || fabs(other->share + share - 1) < fabs(best->share + share - 1)))
            best = other;
    }
    return best;
}

static bool is_repeat(const struct pending_counts *pending, size_t tally, const char *pmu) {
    for (size_t i = 0; i < pending->count; i++)
        if (pending->items[i].tally == tally && pending->items[i].state == READING_COUNTED &&
            is_one_of(*pmu ? pmu : "-", pending->items[i].pmus))
            return true;
    return false;
}

struct tally *tally_add(struct tallies *tallies, struct pending_counts *pending,
                        const struct reading *reading, bool alone) {
    const struct event_name event = without_instance(reading->event);
    struct tally *const tally = find_or_add(tallies, &event);
    if (!tally)
        return NULL;
    const size_t index = (size_t)(tally - tallies->items);
    if (*reading->unit)
        memcpy(tally->unit, reading->unit, sizeof tally->unit);
    tally->fractional |=
        reading->amount.decimals == 2 || reading->amount.value != floorl(reading->amount.value);
    if (alone && is_repeat(pending, index, reading->event.pmu))
        return tally;
    struct pending_count *const other =
        *reading->event.pmu ? other_half(pending, index, reading) : NULL;
    struct pending_count fresh = {.tally = index};
    add_line(other ? other : &fresh, reading);
    if (other)
        return tally;
    if (!alone && !*reading->event.pmu) {
        add_to_tally(tallies, &fresh);
        return tally;
    }
    if (pending->count == PENDING_LIMIT) {
        add_to_tally(tallies, &pending->items[0]);
        memmove(pending->items, pending->items + 1, --pending->count * sizeof fresh);
    }
    APPEND(struct pending_count, pending, fresh);
    return tally;
}

void tally_finish(struct tallies *tallies, struct pending_counts *pending) {
    for (size_t i = 0; i < pending->count; i++)
        add_to_tally(tallies, &pending->items[i]);
    pending->count = 0;
}

static void remove_tally(struct tallies *tallies, size_t index) {
    memmove(tallies->items + index, tallies->items + index + 1,
            (--tallies->count - index) * sizeof(struct tally));
}

void tally_drop_cut_names(struct tallies *tallies, size_t cut_reports) {
    for (size_t i = tallies->count; i-- > 0;) {
        const struct tally *const tally = &tallies->items[i];
        bool cut = is_start_of_usual_event(tally->event.name);
        for (size_t j = 0; j < tallies->count; j++)
            cut |= !is_usual_event(&tally->event) && tallies->items[j].reports > tally->reports &&
                   starts_with(tallies->items[j].event.name, tally->event.name);
        if (cut && tally->reports <= cut_reports)
            remove_tally(tallies, i);
    }
}

static void merge(struct tally *into, const struct tally *from) {
    into->reports += from->reports;
    into->ranks += from->ranks;
    into->sum += from->sum;
    into->min = fminl(into->min, from->min);
    into->max = fmaxl(into->max, from->max);
    into->fractional |= from->fractional;
    into->scaled |= from->scaled;
    into->supported |= from->supported;
    into->rejoined |= from->rejoined;
}

void tally_qualify_names(struct tallies *tallies) {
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
        size_t named = 0, forms = 0;
        for (size_t j = i; j < tallies->count; j++)
            if (same(tallies->items[j].event.name, event.name)) {
                named += tallies->items[j].reports;
                forms++;
            }
        for (size_t j = tallies->count; forms > 1 && j-- > i;) {
            struct event_name *const other = &tallies->items[j].event;
            if (!same(other->name, event.name))
                continue;
            if (named > reports && *other->modifier) {
                const struct event_name parts = *other;
                snprintf(other->name, sizeof other->name, "%.110s:%s", parts.name, parts.modifier);
            } else if (named <= reports && j > i) {
                merge(&tallies->items[i], &tallies->items[j]);
                remove_tally(tallies, j);
            }
        }
    }
}
