// The flags that this binary offers, and what the user gave for each.
//
// The harness, the lab and its kits all put their flags on one menu. Reading the command line,
// --help and the message for an unknown flag then go by that one list. Anyone can ask for a value
// with lab_flag(), from lab.h.
#include "harness/request/menu.h"

#include "base/table.h"

#include <sys/stat.h>

struct offer {
    struct lab_flag flag;
    bool passed_on;
    const char *given;
    bool stream; // What the user gave names a pipe or the like.
};

static struct {
    struct offer *items;
    size_t count, capacity;
} menu;

static struct offer *find(const char *name) {
    for (size_t i = 0; i < menu.count; i++)
        if (same(menu.items[i].flag.name, name))
            return &menu.items[i];
    return NULL;
}

void menu_offer(struct lab_flag flag, bool passed_on) {
    if (find(flag.name))
        fail(STATUS_FAILED, "the descriptor's flag %s is taken already; give it another name",
             flag.name);
    APPEND(struct offer, &menu, (struct offer){flag, passed_on, NULL, false});
}

// On a Mac, all who open /dev/stdin or /dev/fd/N share one place in the file, as with a pipe.
static bool is_stream(const char *path) {
    struct stat status;
    return same(path, "/dev/stdin") || starts_with(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool menu_take(struct flags *flags) {
    for (size_t i = 0; i < menu.count; i++) {
        struct offer *const one = &menu.items[i];
        if (one->flag.value && take_value(flags, one->flag.name, one->flag.value, &one->given)) {
            one->stream = one->passed_on && is_stream(one->given);
            return true;
        }
        if (!one->flag.value && take_flag(flags, one->flag.name)) {
            one->given = "";
            return true;
        }
    }
    return false;
}

const char *lab_flag(const char *name) {
    const struct offer *const one = find(name);
    return one ? one->given : NULL;
}

void menu_set(const char *name, const char *value) {
    struct offer *const one = find(name);
    if (one)
        one->given = value;
}

void menu_pass_on(struct strings *command) {
    for (size_t i = 0; i < menu.count; i++) {
        const struct offer *const one = &menu.items[i];
        if (one->given && one->passed_on)
            strings_keep(command, format_string("%s%s%s", one->flag.name,
                                                one->flag.value ? "=" : "", one->given));
    }
}

bool menu_names_stream(void) {
    for (size_t i = 0; i < menu.count; i++)
        if (menu.items[i].stream)
            return true;
    return false;
}

static char *usage_of(struct lab_flag flag) {
    return flag.value ? format_string("%s %s", flag.name, flag.value) : copy_string(flag.name);
}

void menu_print(void) {
    for (size_t i = 0; i < menu.count; i++) {
        char *const usage = usage_of(menu.items[i].flag), *const lead =
                                                              format_string("  %-17s ", usage);
        if (menu.items[i].flag.about)
            print_wrapped(stdout, lead, menu.items[i].flag.about);
        free(lead);
        free(usage);
    }
}

char *menu_summary(void) {
    struct strings usages = {0};
    for (size_t i = 0; i < menu.count; i++)
        if (menu.items[i].flag.about)
            strings_keep(&usages, usage_of(menu.items[i].flag));
    char *const summary = strings_join(&usages, ", ");
    strings_free(&usages);
    return summary;
}
