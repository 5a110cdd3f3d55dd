#include "cli/counters/formats.h"

static const char cgroups[] = "-G (--cgroup)", intervals[] = "-I (--interval-print)";

static struct parsed_line of_kind(enum line_kind kind) {
    return (struct parsed_line){.kind = kind};
}

static struct parsed_line layout(const char *flag) {
    return (struct parsed_line){.kind = LINE_LAYOUT, .layout = flag};
}

static const char *scan_unit(const char *at, struct reading *reading) {
    size_t length = 0;
    while (isalpha((unsigned char)at[length]) || at[length] == '%' ||
           (length && at[length] == '\''))
        length++;
    if (length >= sizeof reading->unit)
        return at;
    memcpy(reading->unit, at, length);
    reading->unit[length] = '\0';
    return at + length;
}

// Whether `rest` is what perf prints after an event's name, and takes the share from it. A second
// count or a second name in it means that two ranks wrote the line.
static bool scan_comment(const char *rest, struct reading *reading) {
    if (*rest && !strchr("#([", *rest))
        return false;
    for (const char *at = rest; (at = strpbrk(at, "([")); at++)
        scan_share(at, &reading->share);
    for (const char *at = rest; (at = strstr(at, "  "));) {
        const char *const word = skip_spaces(at), *end;
        struct amount amount;
        struct event_name event;
        if ((end = scan_grouped(word, &amount)) && end - at >= COUNT_WIDTH)
            return false;
        if ((end = scan_event(word, &event)) && is_usual_event(&event) && starts_with(end, "  "))
            return false;
        at = word;
    }
    return true;
}

// COUNT [UNIT] EVENT [# METRIC] [( +- NOISE% )] [(SHARE%)]
static struct parsed_line parse_text(const char *line, size_t reports_open) {
    struct parsed_line parsed = {.reading.share = 1};
    struct reading *const reading = &parsed.reading;
    const char *const end = scan_grouped(skip_spaces(line), &reading->amount);
    if (!end || (*end != ' ' && *end != '\t'))
        return of_kind(LINE_OTHER);
    const char *const word = skip_spaces(end), *rest = scan_event(word, &reading->event);
    if (word == end + 1 && *end == ' ' && !(rest && is_usual_event(&reading->event))) {
        const char *const gap = scan_unit(word, reading);
        rest = isblank((unsigned char)*gap) ? scan_event(skip_spaces(gap), &reading->event) : NULL;
    }
    if (!rest || same(reading->unit, "seconds"))
        return of_kind(LINE_OTHER);
    const bool wide = end - line >= COUNT_WIDTH || *line == '\t';
    const bool aligned = wide && (word > end + 1 || *reading->unit || *end == '\t');
    const bool usual = is_usual_event(&reading->event);
    const char *const comment = skip_spaces(rest);
    if (scan_comment(comment, reading)) {
        // Outside a report, as when grep has picked the lines, a count needs both perf's spacing
        // and a usual event's name.
        const bool spaced = word > end + 1 || *reading->unit || *comment == '#';
        if (aligned && (reports_open || usual))
            parsed.kind = LINE_TEXT;
        else if (reports_open && (usual || (spaced && strpbrk(reading->event.name, "_.:"))))
            parsed.kind = LINE_UNALIGNED;
        return parsed;
    }
    // With -G, the cgroup's name is one more word after the event's.
    const bool one_more =
        comment > rest && scan_comment(skip_spaces(comment + strcspn(comment, " ")), reading);
    return aligned && one_more && reports_open == 1 ? layout(cgroups) : of_kind(LINE_OTHER);
}

// What follows the separator at `at`; NULL if there is none, or `at` is NULL.
static const char *skip(const char *at, const char *separator) {
    return at && starts_with(at, separator) ? at + strlen(separator) : NULL;
}

// The end of a CSV line: [NOISE%,]NANOSECONDS,SHARE. perf does not quote a decimal comma, as in
// 66,61, even where commas divide the fields. So no CSV reader can split these lines.
static bool scan_running(const char *at, const char *separator, double *share) {
    struct amount amount;
    const char *const noise = at ? scan_plain(at, &amount) : NULL;
    if (noise && *noise == '%')
        at = skip(noise + 1, separator);
    if (!at || !isdigit((unsigned char)*at))
        return false;
    at = skip(at + count_digits(at), separator);
    // A spreadsheet saves 100.00 as 100.
    if (!at || !(at = scan_plain(at, &amount)) || amount.value > 100 ||
        (amount.decimals != 2 && !(amount.value == 100 && skip(at, separator))))
        return false;
    *share = (double)amount.value / 100;
    return true;
}

// COUNT,UNIT,EVENT,..., with any separator in place of the comma.
static struct parsed_line parse_csv(const char *line) {
    struct parsed_line parsed = {.kind = LINE_RECORD};
    struct reading *const reading = &parsed.reading;
    const char *at = scan_plain(skip_spaces(line), &reading->amount);
    char separator[8] = "";
    size_t length = 0;
    while (at && at[length] && !isalnum((unsigned char)at[length]))
        length++;
    if (length == 0 || length >= sizeof separator)
        return of_kind(LINE_OTHER);
    // An empty unit shows as the separator twice.
    const bool twice = length % 2 == 0 && memcmp(at, at + length / 2, length / 2) == 0;
    memcpy(separator, at, twice ? length / 2 : length);
    at = twice ? at + length : skip(scan_unit(at + length, reading), separator);
    if (!at || !(at = scan_event(at, &reading->event)))
        return of_kind(LINE_OTHER);
    at = skip(at, separator);
    if (scan_running(at, separator, &reading->share))
        return parsed;
    if (at && !isdigit((unsigned char)*at) && *separator != ' ' &&
        scan_running(skip(strstr(at, separator), separator), separator, &reading->share))
        return layout(cgroups);
    const bool from_perf =
        is_usual_event(&reading->event) || is_start_of_usual_event(reading->event.name);
    return of_kind(from_perf && *separator != ' ' ? LINE_DAMAGED : LINE_OTHER);
}

static const char *json_value(const char *line, const char *quoted_key) {
    const char *at = after(line, quoted_key);
    if (!at || *at != ':')
        return NULL;
    at = skip_spaces(at + 1);
    return at + (*at == '"');
}

// Not by a JSON parser: under a decimal comma, what perf writes is not JSON.
static struct parsed_line parse_json(const char *line) {
    static const char *const parts[][2] = {
        {"\"interval\"", intervals},    {"\"cgroup\"", cgroups},
        {"\"cpu\"", "-A (--no-aggr)"},  {"\"core\"", "--per-core"},
        {"\"die\"", "--per-die"},       {"\"socket\"", "--per-socket"},
        {"\"node\"", "--per-node"},     {"\"cache\"", "--per-cache"},
        {"\"thread\"", "--per-thread"}, {"\"cluster\"", "--per-cluster"},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (json_value(line, parts[i][0]))
            return layout(parts[i][1]);
    struct parsed_line parsed = {.kind = LINE_RECORD};
    const char *count = json_value(line, "\"counter-value\""),
               *event = json_value(line, "\"event\"");
    const char *const unit = json_value(line, "\"unit\"");
    const char *const share = json_value(line, "\"pcnt-running\"");
    struct amount percent = {.value = 100};
    if (!count || !event || !(count = scan_plain(count, &parsed.reading.amount)) ||
        !strchr("\",", *count) || !(event = scan_event(event, &parsed.reading.event)) ||
        *event != '"' || strstr(count, "\"counter-value\"") ||
        (share ? !scan_plain(share, &percent) : !strchr(event, '}')))
        return of_kind(LINE_DAMAGED);
    if (unit)
        scan_unit(unit, &parsed.reading);
    parsed.reading.share = (double)percent.value / 100;
    return parsed;
}

// What follows a word of this shape, or NULL. In `shape`, # stands for some digits.
static const char *match(const char *at, const char *shape) {
    for (; *shape; shape++) {
        const size_t length = *shape == '#' ? count_digits(at) : *at == *shape;
        if (length == 0)
            return NULL;
        at += length;
    }
    return *at && !isalnum((unsigned char)*at) && *at != '-' ? at : NULL;
}

static bool count_follows(const char *at, size_t reports_open) {
    const enum line_kind text = *at == ' ' ? parse_text(at, reports_open).kind : LINE_OTHER;
    const enum line_kind csv = parse_csv(at + 1).kind;
    return text != LINE_OTHER || csv == LINE_RECORD || csv == LINE_LAYOUT;
}

// The flag behind a line that has a place before its count: a CPU such as `CPU3`, a core and its
// number of CPUs such as `S0-D0-C1 2`, or a thread such as `bash-1234`. NULL for any other line.
static const char *place_layout(const char *line, size_t reports_open) {
    static const char *const places[][2] = {
        {"S#-D#-C#", "--per-core"},
        {"S#-C#", "--per-core"},
        {"S#-D#-L#-ID#", "--per-cache"},
        {"S#-D#-CLS#", "--per-cluster"},
        {"S#-D#", "--per-die"},
        {"S#", "--per-socket"},
        {"N#", "--per-node"},
        {"CPU#", "-A (--no-aggr)"},
    };
    line = skip_spaces(line);
    for (size_t i = 0; *line && strchr("SNC", *line) && i < COUNT_OF(places); i++) {
        const char *const at = match(line, places[i][0]);
        const char *const cpus = at ? match(skip_spaces(at + 1), "#") : NULL;
        if (at && (count_follows(at, reports_open) || (cpus && count_follows(cpus, reports_open))))
            return places[i][1];
    }
    for (const char *dash = line; (dash = strchr(dash, '-')) && dash - line <= 16; dash++) {
        const char *const at = match(dash, "-#");
        if (at && (reports_open || *at != ' ') && count_follows(at, reports_open))
            return "--per-thread";
    }
    return NULL;
}

// The same, and -I, which starts a line with a time such as 1.000123456.
static const char *any_layout(const char *line, size_t reports_open) {
    struct amount time;
    const char *const at = scan_plain(skip_spaces(line), &time);
    if (at && *at && time.decimals == 9 && !starts_with(at, " seconds"))
        return count_follows(at, 1) || place_layout(at + 1, 1) ? intervals : NULL;
    return place_layout(line, reports_open);
}

// A CSV line whose count cannot be read, as in `done8,,cycles,5,100.00,,`.
static bool has_damaged_record(const char *line) {
    for (const char *at = line; (at = strpbrk(at, ",;")); at++) {
        const char separator[] = {*at, '\0'};
        struct event_name event;
        double share;
        if (scan_running(skip(scan_event(at + 1, &event), separator), separator, &share) &&
            is_usual_event(&event))
            return true;
    }
    return false;
}

struct parsed_line parse_line(const char *line, size_t reports_open) {
    if (strstr(line, "\"counter-value\"") || starts_with(line, "{\"counter"))
        return parse_json(line);
    const char *const flag = any_layout(line, reports_open);
    if (flag)
        return layout(flag);
    struct parsed_line parsed = parse_csv(line);
    if (parsed.kind == LINE_OTHER)
        parsed = parse_text(line, reports_open);
    return parsed.kind == LINE_OTHER && has_damaged_record(line) ? of_kind(LINE_DAMAGED) : parsed;
}
