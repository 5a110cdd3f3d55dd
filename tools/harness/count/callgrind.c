// Each of callgrind's dumps has a line of names, such as `events: Ir Dr Dw`, and one of numbers in
// the same order, such as `totals: 10245 2048 1`. Ir is instructions, Dr data reads and Dw data
// writes.
#include "harness/count/callgrind.h"

static const struct {
    const char *name;
    enum metric metric;
} events[] = {
    {"Ir", METRIC_INSTRUCTIONS}, {"Dr", METRIC_LOADS},          {"Dw", METRIC_STORES},
    {"D1mr", METRIC_L1D_MISSES}, {"D1mw", METRIC_L1D_MISSES},   {"DLmr", METRIC_LLC_MISSES},
    {"DLmw", METRIC_LLC_MISSES}, {"Bcm", METRIC_BRANCH_MISSES}, {"Bim", METRIC_BRANCH_MISSES},
};

// callgrind leaves out the zeros at the end of a line.
static bool read_totals(const struct strings *names, const char *line, struct dump *dump) {
    struct strings numbers = split_words(line);
    bool sound = numbers.count > 0 && numbers.count <= names->count;
    for (size_t i = 0; i < numbers.count; i++)
        sound &= strspn(numbers.items[i], "0123456789") == strlen(numbers.items[i]);
    *dump = (struct dump){0};
    for (size_t event = 0; event < COUNT_OF(events); event++) {
        sound &= strings_has(names, events[event].name);
        for (size_t i = 0; sound && i < numbers.count; i++)
            if (same(names->items[i], events[event].name))
                dump->counts[events[event].metric] += (double)strtoull(numbers.items[i], NULL, 10);
    }
    strings_free(&numbers);
    return sound;
}

size_t callgrind_read(const char *text, struct dump *dumps, size_t room) {
    struct strings lines = split_lines(text), names = {0};
    size_t count = 0;
    // A last line without its end was cut short, and its last number may be too.
    const size_t whole = lines.count - (lines.count > 0 && !ends_with(text, "\n"));
    for (size_t i = 0; i < whole && count < room; i++) {
        if (starts_with(lines.items[i], "events:")) {
            strings_free(&names);
            names = split_words(after(lines.items[i], "events:"));
        } else if (starts_with(lines.items[i], "totals:")) {
            if (!read_totals(&names, after(lines.items[i], "totals:"), &dumps[count]))
                break;
            count++;
        }
    }
    strings_free(&names);
    strings_free(&lines);
    return count;
}
