// How the core of the harness stays free of any one lab's needs.
//
// Lab 09 reads points from a file, lab 20 loads a library, and lab 10 reads cache sizes off its
// sweep. None of that is in the core. Each is a kit: a `struct lab_hooks` (see lab.h) that is
// plugged in at the start. The core calls the functions below at the right moments, and each of
// them calls every hook of its kind that is plugged in. A lab's own `.hooks` works the same way.
#include "harness/request/hooks.h"

#include "harness/request/menu.h"

static struct {
    struct lab_hooks *items;
    size_t count, capacity;
} plugged;

void hooks_plug_in(const struct lab_hooks *hooks) {
    APPEND(struct lab_hooks, &plugged, *hooks);
    for (size_t i = 0; i < LAB_MAX_FLAGS && hooks->flags[i].name; i++)
        menu_offer(hooks->flags[i], true);
}

void hooks_start(struct lab_request *request) {
    for (size_t i = 0; i < plugged.count; i++)
        if (plugged.items[i].start)
            plugged.items[i].start(request);
}

bool hooks_input(struct lab_data *data, bool small) {
    bool any = false;
    for (size_t i = 0; i < plugged.count; i++) {
        if (plugged.items[i].input) {
            plugged.items[i].input(data, small);
            any = true;
        }
    }
    return any;
}

void hooks_read_sweep(const struct lab_cost *costs, size_t count) {
    for (size_t i = 0; i < plugged.count; i++)
        if (plugged.items[i].read_sweep)
            plugged.items[i].read_sweep(costs, count);
}

const char *hooks_advice(void) {
    for (size_t i = plugged.count; i-- > 0;)
        if (plugged.items[i].advice)
            return plugged.items[i].advice;
    return "work that size through by hand";
}

void lab_refuse(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with(STATUS_USAGE, format, values);
}

void lab_fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with(STATUS_FAILED, format, values);
}
