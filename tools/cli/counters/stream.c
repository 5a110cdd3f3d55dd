#include "cli/counters/stream.h"

#include "cli/counters/formats.h"
#include "cli/counters/scan.h"

enum { WAITING_LIMIT = 256 };

static void release(struct stream *stream, struct totals *totals) {
    if (!stream->holding)
        return;
    stream->holding = false;
    struct tally *const tally = tally_add(&totals->tallies, &stream->partials,
                                          &stream->held.reading, stream->open && !stream->crowded);
    if (tally && stream->held.kind != PIECE_BOTH && !stream->labelled)
        tally->mended = true;
}

static void hold(struct stream *stream, struct piece piece, struct totals *totals) {
    release(stream, totals);
    stream->held = piece;
    stream->holding = stream->has_report = true;
}

// Where no name came late, a count was cut off and not torn, so the whole lines after it are sound.
static void give_up_waiting(struct stream *stream, struct totals *totals) {
    bool torn = false;
    for (size_t i = 0; i < stream->waiting.count; i++)
        torn |= stream->waiting.items[i].kind == PIECE_NAME;
    for (size_t i = 0; i < stream->waiting.count; i++)
        if (stream->waiting.items[i].kind == PIECE_BOTH && !torn)
            hold(stream, stream->waiting.items[i], totals);
        else
            totals->lost += stream->waiting.items[i].kind != PIECE_NAME;
    stream->waiting.count = 0;
}

static bool same_event(const struct event_name *a, const struct event_name *b) {
    return same(a->name, b->name) && same(a->modifier, b->modifier) && same(a->pmu, b->pmu);
}

static void pair_up(struct stream *stream, struct totals *totals) {
    const struct piece *const pieces = stream->waiting.items, *name = NULL;
    size_t counts = 0, names = 0;
    bool one_name = true, one_count = true;
    for (const struct piece *piece = pieces; piece < pieces + stream->waiting.count; piece++) {
        if (piece->kind & PIECE_COUNT) {
            counts++;
            one_count &= piece->reading.amount.state == pieces->reading.amount.state &&
                         piece->reading.amount.value == pieces->reading.amount.value;
        }
        if (piece->kind & PIECE_NAME) {
            names++;
            name = name ? name : piece;
            one_name &= same_event(&piece->reading.event, &name->reading.event);
        }
    }
    if (!name || counts != names)
        return;
    // A hybrid CPU's count is no use without its share, which only a label ties to it.
    const bool certain = (one_name || one_count) && (stream->labelled || !*name->reading.event.pmu);
    totals->lost += certain ? 0 : counts;
    for (size_t i = 0; certain && i < stream->waiting.count; i++) {
        struct piece piece = pieces[i];
        if (one_name)
            piece.reading.event = name->reading.event;
        else
            piece.reading.amount = pieces->reading.amount;
        if (piece.kind & (one_name ? PIECE_COUNT : PIECE_NAME))
            hold(stream, piece, totals);
    }
    stream->waiting.count = 0;
}

static void add_piece(struct stream *stream, struct piece piece, struct totals *totals) {
    if (stream->waiting.count == WAITING_LIMIT)
        give_up_waiting(stream, totals);
    if (stream->waiting.count > 0 || piece.kind == PIECE_COUNT) {
        APPEND(struct piece, &stream->waiting, piece);
        pair_up(stream, totals);
    } else if (piece.kind == PIECE_BOTH) {
        hold(stream, piece, totals);
    }
}

// A name is padded, and may follow another rank's last word with no space between. One in a metric,
// as in "of all branches", is not a count's.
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

static void read_pieces(struct stream *stream, const char *line, struct totals *totals) {
    for (const char *at = line, *word; *(word = skip_spaces(at));) {
        struct piece piece = {.reading.share = 1};
        const struct amount *const amount = &piece.reading.amount;
        const char *end;
        double share;
        if ((end = scan_share(word, &share))) {
            totals->stray_share = true;
            if (stream->holding && stream->held.reading.share == 1 && !stream->waiting.count)
                stream->held.reading.share = share;
        } else if ((end = scan_grouped(word, &piece.reading.amount))) {
            const bool metric = amount->last_mark && amount->last_mark == totals->decimal_mark;
            piece.kind = PIECE_COUNT;
            if (end - at >= COUNT_WIDTH && (!*end || *end == ' ') && !metric &&
                !starts_with(end, " seconds") && !starts_with(end, " +-")) {
                totals->aligned = true;
                add_piece(stream, piece, totals);
            }
        } else {
            end = word + strcspn(word, " \t");
            piece.kind = PIECE_NAME;
            if (find_name(line, word, end, &piece.reading.event, totals))
                add_piece(stream, piece, totals);
        }
        at = end;
    }
}

static void close_reports(struct stream *stream, struct totals *totals) {
    give_up_waiting(stream, totals);
    release(stream, totals);
    tally_settle(&totals->tallies, &stream->partials);
    stream->open = 0;
    stream->crowded = false;
}

static void open_report(struct stream *stream, struct totals *totals) {
    // A rank writes one report at a time, so any that it has open was cut short.
    if (stream->labelled || stream->open == 0)
        close_reports(stream, totals);
    totals->headers++;
    totals->repeated_rank |= stream->labelled && ++stream->headers > 1;
    stream->has_report = true;
    stream->crowded |= ++stream->open > 1;
}

// From a metric, which has fewer spaces before it than any count but a long one.
static void learn_decimal_mark(const char *line, struct totals *totals) {
    const char *const hash = find(line, "# "), *const metric = hash ? skip_spaces(hash + 1) : "";
    const size_t whole = count_digits(metric), length = strcspn(metric, " ");
    if (whole > 0 && whole < length && metric + length - hash < COUNT_WIDTH - 4 &&
        strchr(".,", metric[whole]))
        totals->decimal_mark = metric[whole];
}

static void note_elapsed(const char *line, struct totals *totals) {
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
    for (const char *at = line; (at = find(at, header)); at++) {
        open_report(stream, totals);
        totals->tallies.system_wide = starts_with(at + strlen(header), " 'system wide'") ||
                                      starts_with(at + strlen(header), " 'CPU(s) ");
    }
    if (stream->open)
        learn_decimal_mark(line, totals);

    // With a count waiting, one more word on a line is a torn name, and not a cgroup's.
    const struct parsed_line parsed = parse_line(line, stream->open + stream->waiting.count);
    const struct piece whole = {PIECE_BOTH, parsed.reading};
    totals->aligned |= parsed.kind == LINE_TEXT && *line == ' ' && line[1] == ' ';
    if (parsed.kind == LINE_LAYOUT) {
        totals->layout = parsed.layout;
    } else if (parsed.kind == LINE_DAMAGED) {
        totals->lost++;
    } else if (parsed.kind == LINE_RECORD) {
        stream->has_report = true;
        tally_add(&totals->tallies, &stream->partials, &parsed.reading, false);
    } else if (parsed.kind == LINE_TEXT || (parsed.kind == LINE_RETYPED && !totals->aligned)) {
        add_piece(stream, whole, totals);
        if (stream->waiting.count > 0) // The name that is awaited may have landed in the metric.
            read_pieces(stream, line + strcspn(line, "#"), totals);
    } else if (stream->open) {
        read_pieces(stream, line, totals);
    }

    for (const char *at = line; stream->open && (at = find(at, footer)); at++) {
        totals->footers++;
        note_elapsed(line, totals);
        if (stream->open == 1)
            close_reports(stream, totals);
        else
            stream->open--;
    }
}

void stream_end(struct stream *stream, struct totals *totals) {
    close_reports(stream, totals);
    free(stream->unended.chars);
    free(stream->waiting.items);
    free(stream->partials.items);
}
