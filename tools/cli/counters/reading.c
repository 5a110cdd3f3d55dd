#include "cli/counters/reading.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

size_t count_digits(const char *at) {
    size_t count = 0;
    while (is_digit(at[count]))
        count++;
    return count;
}

static const char usual_events[] =
    " cache-references cache-misses task-clock page-faults cycles instructions branches "
    "branch-misses context-switches cpu-migrations cpu-clock cpu-cycles ref-cycles bus-cycles "
    "branch-instructions stalled-cycles-frontend stalled-cycles-backend faults minor-faults "
    "major-faults alignment-faults emulation-faults cs migrations duration_time user_time "
    "system_time L1-dcache-loads L1-dcache-load-misses L1-dcache-stores L1-dcache-store-misses "
    "L1-dcache-prefetches L1-icache-loads L1-icache-load-misses LLC-loads LLC-load-misses "
    "LLC-stores LLC-store-misses dTLB-loads dTLB-load-misses dTLB-stores dTLB-store-misses "
    "iTLB-loads iTLB-load-misses branch-loads branch-load-misses ";

// Between a PMU's slashes, a name may also have terms such as `event=0x3c,umask=1`.
static size_t name_length(const char *at, bool terms) {
    const char *end = at;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '-' || *end == '.' ||
           (terms && (*end == '=' || *end == ',')))
        end++;
    return (size_t)(end - at);
}

// A point, a comma or the Arabic mark; else 0.
static size_t decimal_mark_length(const char *at) {
    return *at == '.' || *at == ',' ? 1 : *at == '\xD9' && at[1] == '\xAB' ? 2 : 0;
}

// A thousands separator. Those beyond ASCII are no-break and thin spaces, the Swiss apostrophe and
// the Arabic mark, which take up to 3 bytes.
static size_t group_mark_length(const char *at) {
    size_t length = 0;
    while ((unsigned char)at[length] >= 0x80)
        length++;
    return length > 0 && length <= 3 ? length : *at && strchr(".,' ", *at);
}

static const char *scan_absent(const char *at, struct amount *amount) {
    *amount = (struct amount){0};
    if (starts_with(at, "<not counted>"))
        amount->state = READING_NOT_COUNTED;
    else if (!starts_with(at, "<not supported>"))
        return NULL;
    return strchr(at, '>') + 1;
}

static const char *add_digits(const char *at, struct amount *amount) {
    for (; is_digit(*at); at++)
        amount->value = 10 * amount->value + (*at - '0');
    return at;
}

static const char *add_decimals(const char *at, struct amount *amount) {
    struct amount fraction = {0};
    const char *const end = add_digits(at, &fraction);
    for (amount->decimals = 0; at + amount->decimals < end; amount->decimals++)
        fraction.value /= 10;
    amount->value += fraction.value;
    return end;
}

// 1.234 is a thousand and more in Germany, so the sign does not tell a decimal mark from a
// thousands separator. The number of digits after it does: perf prints 2 or 6 decimals, and in no
// locale does the last group have 2 or 6 digits.
const char *scan_grouped(const char *at, struct amount *amount) {
    if (!is_digit(*at))
        return scan_absent(at, amount);
    *amount = (struct amount){.state = READING_COUNTED};
    const char *const start = at;
    at = add_digits(at, amount);
    const bool may_group = at - start <= 4 && *start != '0';
    size_t group = 3;
    for (size_t mark; (mark = group_mark_length(at)) > 0 && is_digit(at[mark]);) {
        const size_t digits = count_digits(at + mark);
        const char *const next = at + mark + digits;
        const bool last = *next == ' ' || !*next || !is_digit(next[group_mark_length(next)]);
        if (last && (digits == 2 || digits == 6) && decimal_mark_length(at) && group > 2)
            return at - start > 30 ? NULL : add_decimals(at + mark, amount);
        if (!may_group || digits < 2 || digits > 4)
            return *at == ' ' && group > 2 ? at : NULL;
        amount->last_mark = at[mark - 1];
        group = digits;
        at = add_digits(at + mark, amount);
    }
    return group > 2 && at - start <= 48 ? at : NULL;
}

const char *scan_plain(const char *at, struct amount *amount) {
    if (!is_digit(*at))
        return scan_absent(at, amount);
    if (count_digits(at) > 24)
        return NULL;
    *amount = (struct amount){.state = READING_COUNTED};
    at = add_digits(at, amount);
    const size_t mark = decimal_mark_length(at), digits = count_digits(at + mark);
    if (!mark || (digits != 2 && digits != 6 && digits != 9))
        return at;
    amount->last_mark = at[mark - 1];
    return add_decimals(at + mark, amount);
}

static bool copy_part(char *to, size_t room, const char *from, size_t length) {
    if (length >= room)
        return false;
    memcpy(to, from, length);
    to[length] = '\0';
    return true;
}

static size_t modifier_length(const char *at) {
    const size_t length = strspn(at, "ukhpPGHSDIWebRX");
    return isalnum((unsigned char)at[length]) || at[length] == '_' ? 0 : length;
}

// A colon leads to a modifier, as in `cycles:u`, or to more name, as in `sched:sched_switch`.
static const char *scan_name(const char *at, bool terms, struct event_name *event) {
    size_t length = name_length(at, terms);
    while (at[length] == ':' && !modifier_length(at + length + 1) &&
           isalnum((unsigned char)at[length + 1]))
        length += 1 + name_length(at + length + 1, terms);
    if (length == 0 || !copy_part(event->name, sizeof event->name, at, length))
        return NULL;
    at += length;
    length = *at == ':' ? modifier_length(at + 1) : 0;
    if (length == 0)
        return at;
    return copy_part(event->modifier, sizeof event->modifier, at + 1, length) ? at + 1 + length
                                                                              : NULL;
}

const char *scan_event(const char *at, struct event_name *event) {
    event->pmu[0] = event->modifier[0] = '\0';
    if (!isalpha((unsigned char)*at))
        return NULL;
    const size_t first = name_length(at, false);
    if (at[first] != '/')
        return scan_name(at, false, event);
    if (!copy_part(event->pmu, sizeof event->pmu, at, first))
        return NULL;
    at = scan_name(at + first + 1, true, event);
    if (!at || *at++ != '/')
        return NULL;
    at += *at == ':' && modifier_length(at + 1);
    const size_t length = modifier_length(at);
    return !length || copy_part(event->modifier, sizeof event->modifier, at, length) ? at + length
                                                                                     : NULL;
}

const char *scan_share(const char *at, double *share) {
    struct amount percent;
    if (*at != '(' && *at != '[')
        return NULL;
    at = scan_plain(skip_spaces(at + 1), &percent);
    if (!at || percent.decimals != 2 || *at != '%' || (at[1] != ')' && at[1] != ']'))
        return NULL;
    *share = (double)percent.value / 100;
    return at + 2;
}

static bool is_usual(const char *name, bool whole) {
    for (const char *at = usual_events; (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && (!whole || at[strlen(name)] == ' '))
            return true;
    return false;
}

bool is_usual_event(const struct event_name *event) {
    return *event->pmu || is_usual(event->name, true);
}

bool is_start_of_usual_event(const char *name) {
    return is_usual(name, false) && !is_usual(name, true);
}
