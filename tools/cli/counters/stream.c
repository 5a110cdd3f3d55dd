#include "cli/counters/stream.h"

#include "cli/counters/formats.h"

#include <math.h>

enum { WAITING_LIMIT = 256 };

static void commit_latest(struct stream *stream, struct totals *totals) {
    if (!stream->has_latest)
        return;
    stream->has_latest = false;
    struct tally *const tally =
        tally_add(&totals->tallies, &stream->pending, &stream->latest.reading,
                  stream->open && !stream->interleaved);
    if (tally && stream->latest.kind != HAS_BOTH && !stream->labelled)
        tally->rejoined = true;
}

static void accept_count(struct stream *stream, struct fragment fragment, struct totals *totals) {
    commit_latest(stream, totals);
    stream->latest = fragment;
    stream->has_latest = stream->has_report = true;
}

// If no name has come on its own, the count that waits was cut off and not torn. The whole lines
// after it can then be trusted.
static void give_up_waiting(struct stream *stream, struct totals *totals) {
    bool torn = false;
    for (size_t i = 0; i < stream->waiting.count; i++)
        torn |= stream->waiting.items[i].kind == HAS_NAME;
    for (size_t i = 0; i < stream->waiting.count; i++)
        if (stream->waiting.items[i].kind == HAS_BOTH && !torn)
            accept_count(stream, stream->waiting.items[i], totals);
        else
            totals->dropped += stream->waiting.items[i].kind != HAS_NAME;
    stream->waiting.count = 0;
}

static bool same_event(const struct event_name *a, const struct event_name *b) {
    return same(a->name, b->name) && same(a->modifier, b->modifier) && same(a->pmu, b->pmu);
}

static void pair_up(struct stream *stream, struct totals *totals) {
    const struct fragment *const fragments = stream->waiting.items, *name = NULL;
    size_t counts = 0, names = 0;
    bool one_name = true, one_count = true;
    for (const struct fragment *fragment = fragments; fragment < fragments + stream->waiting.count;
         fragment++) {
        if (fragment->kind & HAS_COUNT) {
            counts++;
            one_count &= fragment->reading.amount.state == fragments->reading.amount.state &&
                         fragment->reading.amount.value == fragments->reading.amount.value;
        }
        if (fragment->kind & HAS_NAME) {
            names++;
            name = name ? name : fragment;
            one_name &= same_event(&fragment->reading.event, &name->reading.event);
        }
    }
    if (!name || counts != names)
        return;
    // A hybrid CPU's count is no use without its share, which only a label ties to it.
    const bool certain = (one_name || one_count) && (stream->labelled || !*name->reading.event.pmu);
    totals->dropped += certain ? 0 : counts;
    for (size_t i = 0; certain && i < stream->waiting.count; i++) {
        struct fragment fragment = fragments[i];
        if (one_name)
            fragment.reading.event = name->reading.event;
        else
            fragment.reading.amount = fragments->reading.amount;
        if (fragment.kind & (one_name ? HAS_COUNT : HAS_NAME))
            accept_count(stream, fragment, totals);
    }
    stream->waiting.count = 0;
}

static void add_fragment(struct stream *stream, struct fragment fragment, struct totals *totals) {
    if (stream->waiting.count == WAITING_LIMIT)
        give_up_waiting(stream, totals);
    if (stream->waiting.count > 0 || fragment.kind == HAS_COUNT) {
        APPEND(struct fragment, &stream->waiting, fragment);
        pair_up(stream, totals);
    } else if (fragment.kind == HAS_BOTH) {
        accept_count(stream, fragment, totals);
    }
}

// Whether the word from `word` to `end` ends with an event's name. perf pads a name with spaces,
// but it may follow another rank's last word with no space between. A name inside a metric, as in
// "of all branches", belongs to no count.
static bool find_name(const char *line, const char *word, const char *end, struct event_name *event,
                      const struct totals *totals) {
    if ((*end && !starts_with(end, "  ")) || (word - line >= 4 && starts_with(word - 4, "all ")))
        return false;
    if (word == line && !*skip_spaces(end) && strlen(line) >= 25 &&
        scan_event(word, event) == end && strpbrk(event->name, "_.:0123456789"))
        return true;
    for (const char *at = word; at == word || end - at >= 6; at++)
        if (scan_event(at, event) == end &&
            (is_usual_event(event) || tally_named(&totals->tallies, event->name)))
            return true;
    return false;
}

// Picks the counts, names and shares out of a line that several ranks wrote.
static void read_fragments(struct stream *stream, const char *line, struct totals *totals) {
    for (const char *at = line, *word; *(word = skip_spaces(at));) {
        struct fragment fragment = {.reading.share = 1};
        const struct amount *const amount = &fragment.reading.amount;
        const char *end;
        double share;
        if ((end = scan_share(word, &share))) {
            totals->stray_share = true;
            if (stream->has_latest && stream->latest.reading.share == 1 && !stream->waiting.count)
                stream->latest.reading.share = share;
        } else if ((end = scan_grouped(word, &fragment.reading.amount))) {
            const bool metric = amount->last_mark && amount->last_mark == totals->decimal_mark;
            fragment.kind = HAS_COUNT;
            if (end - at >= COUNT_WIDTH && (!*end || *end == ' ') && !metric &&
                !starts_with(end, " seconds") && !starts_with(end, " +-")) {
                totals->aligned = true;
                add_fragment(stream, fragment, totals);
            }
        } else {
            end = word + strcspn(word, " \t");
            fragment.kind = HAS_NAME;
            if (find_name(line, word, end, &fragment.reading.event, totals))
                add_fragment(stream, fragment, totals);
        }
        at = end;
    }
}

void stream_close_reports(struct stream *stream, struct totals *totals) {
    give_up_waiting(stream, totals);
    commit_latest(stream, totals);
    tally_finish(&totals->tallies, &stream->pending);
    stream->open = 0;
    stream->interleaved = false;
}

static void open_report(struct stream *stream, struct totals *totals) {
    // A rank writes one report at a time, so any that it has open was cut short.
    if (stream->labelled || stream->open == 0)
        stream_close_reports(stream, totals);
    totals->headers++;
    totals->repeated_rank |= stream->labelled && ++stream->headers > 1;
    stream->has_report = true;
    stream->interleaved |= ++stream->open > 1;
}

// From a metric such as `#    3,14`. One that ends far from the # may be another rank's count.
static void learn_decimal_mark(const char *line, struct totals *totals) {
    const char *const hash = strstr(line, "# "), *const metric = hash ? skip_spaces(hash + 1) : "";
    const size_t whole = count_digits(metric), length = strcspn(metric, " ");
    if (whole > 0 && whole < length && metric + length - hash < COUNT_WIDTH - 4 &&
        strchr(".,", metric[whole]))
        totals->decimal_mark = metric[whole];
}

static void read_elapsed(const char *line, struct totals *totals) {
    struct amount elapsed;
    if (!scan_plain(skip_spaces(line), &elapsed) || elapsed.decimals != 9)
        return;
    const double seconds = (double)elapsed.value;
    totals->shortest = totals->longest > 0 ? fmin(totals->shortest, seconds) : seconds;
    totals->longest = fmax(totals->longest, seconds);
}

void stream_read(struct stream *stream, const char *line, struct totals *totals) {
    if (!*skip_spaces(line))
        return;
    static const char header[] = "Performance counter stats for", footer[] = "seconds time elapsed";
    for (const char *at = line; (at = strstr(at, header)); at++) {
        open_report(stream, totals);
        totals->tallies.system_wide = starts_with(at + strlen(header), " 'system wide'") ||
                                      starts_with(at + strlen(header), " 'CPU(s) ");
    }
    if (stream->open)
        learn_decimal_mark(line, totals);

    // With a count waiting, one more word on a line is a torn name, and not a cgroup's.
    const struct parsed_line parsed = parse_line(line, stream->open + stream->waiting.count);
    const struct fragment whole = {HAS_BOTH, parsed.reading};
    totals->aligned |= parsed.kind == LINE_TEXT && *line == ' ' && line[1] == ' ';
    if (parsed.kind == LINE_LAYOUT) {
        totals->layout = parsed.layout;
    } else if (parsed.kind == LINE_DAMAGED) {
        totals->dropped++;
    } else if (parsed.kind == LINE_RECORD) {
        stream->has_report = true;
        tally_add(&totals->tallies, &stream->pending, &parsed.reading, false);
    } else if (parsed.kind == LINE_TEXT || (parsed.kind == LINE_UNALIGNED && !totals->aligned)) {
        add_fragment(stream, whole, totals);
        if (stream->waiting.count > 0) // The name that is awaited may have landed in the metric.
            read_fragments(stream, line + strcspn(line, "#"), totals);
    } else if (stream->open) {
        read_fragments(stream, line, totals);
    }

    for (const char *at = line; stream->open && (at = strstr(at, footer)); at++) {
        totals->footers++;
        read_elapsed(line, totals);
        if (stream->open == 1)
            stream_close_reports(stream, totals);
        else
            stream->open--;
    }
}
