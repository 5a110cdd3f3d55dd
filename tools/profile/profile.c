#include "profile/profile.h"

#include "base/encoding.h"

#include <strings.h>

int register_named(const char *name, size_t length) {
    if (length >= 2 && strchr("rRxw", name[0]) && isdigit((unsigned char)name[1])) {
        const long number = strtol(name + 1, NULL, 10);
        return number < REGISTERS ? (int)number : -1;
    }
    if (length == 3 && (name[0] == 'r' || name[0] == 'e'))
        name++, length--;
    static const char *const names[] = {"ax", "cx", "dx", "bx", "", "bp",  "si",  "di",
                                        "al", "cl", "dl", "bl", "", "bpl", "sil", "dil"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (length > 0 && length == strlen(names[i]) && strncasecmp(name, names[i], length) == 0)
            return (int)(i % 8);
    return -1;
}

// A name is the user's text. It must not steer a terminal, or break a line.
static char *printable(char *name) {
    name = as_utf8(name);
    // gcc marks a function that it has adapted to its callers, as in f.constprop.0.
    static const char *const marks[] = {".constprop.", ".isra.", ".part.", ".lto_priv."};
    for (size_t i = 0; i < COUNT_OF(marks) && *name != '['; i++) {
        char *const mark = strstr(name, marks[i]);
        if (mark && mark > name)
            *mark = '\0';
    }
    for (char *at = name; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    return name;
}

// Returns the index of the function, which is added if it is new. `name` may be NULL.
static size_t profile_function(struct profile *profile, const char *name, const char *file,
                               uint64_t start) {
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *const known = &profile->functions.items[i];
        if (known->named == (name != NULL) && (!name || known->start == start) &&
            same(known->file, file))
            return i;
    }
    const char *const form = *file == '[' ? "%s" : "[%s]";
    APPEND(struct function, &profile->functions,
           (struct function){
               .name = printable(name ? copy_string(name) : format_string(form, base_name(file))),
               .file = copy_string(file),
               .named = name != NULL,
               .start = name ? start : 0});
    return profile->functions.count - 1;
}

bool is_library(const struct function *function) {
    return *function->file != '/' || starts_with(function->file, "/usr/lib") ||
           starts_with(function->file, "/lib") || ends_with(function->name, "@plt");
}

static void add_spot(struct function *function, uint64_t address) {
    for (size_t i = function->spots.count; i-- > 0;)
        if (function->spots.items[i].address == address) {
            function->spots.items[i].samples++;
            return;
        }
    APPEND(struct spot, &function->spots, (struct spot){address, 1});
}

// [0x5647d3810000(0x1000) @ 0x1000 fe:00 10953541 1100129953]: r-xp /home/me/a.out
static void add_mapping(struct profile *profile, const char *line) {
    const char *const start = strstr(line, ": [0x"), *const length = strstr(line, "(0x"),
                      *const offset = after(line, ") @"), *const rights = after(line, "]:");
    if (start && length && offset && rights && strchr(rights, ' '))
        APPEND(struct mapping, &profile->mappings,
               (struct mapping){copy_string(strchr(rights, ' ') + 1), strtoull(start + 3, NULL, 16),
                                strtoull(length + 1, NULL, 16), strtoull(offset, NULL, 16)});
}

// In a stack, some versions of perf give offsets already, and those lie in no mapping.
static uint64_t offset_in_file(const struct profile *profile, const char *file, uint64_t address) {
    for (size_t i = profile->mappings.count; i-- > 0;) {
        const struct mapping *const mapping = &profile->mappings.items[i];
        if (address - mapping->start < mapping->length && same(mapping->file, file))
            return address - mapping->start + mapping->offset;
    }
    return address;
}

// 5644190cd207 leaf+0x27 (/home/me/a.out), where the name and the file may hold spaces and
// brackets.
static bool read_frame(struct profile *profile, char *text, struct site *frame) {
    char *name;
    const uint64_t address = strtoull(text, &name, 16);
    char *const end = strrchr(name, ')');
    if (name == text || *name++ != ' ' || !end)
        return false;
    *end = '\0';
    uint64_t into = 0;
    char *file = NULL;
    if (starts_with(name, "[unknown] (")) {
        file = name + strlen("[unknown] (");
        name = NULL;
    }
    for (char *plus = name, *rest; !file && (plus = strstr(plus, "+0x")); plus++) {
        into = strtoull(plus + 1, &rest, 16);
        if (starts_with(rest, " (")) {
            *plus = '\0';
            file = rest + 2;
        }
    }
    if (!file)
        return false;
    const uint64_t offset = offset_in_file(profile, file, address);
    *frame = (struct site){profile_function(profile, name, file, offset - into), offset};
    return true;
}

// ABI:2    AX:0x73d7    BX:0x5644 ...
static void read_registers(const char *text, uint64_t registers[REGISTERS]) {
    for (const char *colon; (colon = strchr(text = skip_spaces(text), ':'));) {
        const int number = register_named(text, (size_t)(colon - text));
        char *end;
        const uint64_t value = strtoull(colon + 1, &end, 16);
        if (number >= 0)
            registers[number] = value;
        text = end;
    }
}

// When they are full, every other one goes, and from then on they are taken half as often.
static void add_snapshot(struct function *function, uint64_t address, const char *registers) {
    if ((uint64_t)function->samples % (UINT64_C(1) << function->halvings) != 0)
        return;
    if (function->snapshots.count == MOST_SNAPSHOTS) {
        function->snapshots.count /= 2;
        for (size_t i = 0; i < function->snapshots.count; i++)
            function->snapshots.items[i] = function->snapshots.items[2 * i];
        function->halvings++;
    }
    struct snapshot snapshot = {.address = address};
    read_registers(registers, snapshot.registers);
    APPEND(struct snapshot, &function->snapshots, snapshot);
}

static struct thread *find_thread(struct profile *profile, long id, double seconds) {
    for (size_t i = profile->threads.count; i-- > 0;)
        if (profile->threads.items[i].id == id)
            return &profile->threads.items[i];
    APPEND(struct thread, &profile->threads, (struct thread){id, seconds});
    return &profile->threads.items[profile->threads.count - 1];
}

static void add_sample(struct profile *profile, long id, double seconds, char *text) {
    char *const registers = strstr(text, ") ABI:");
    if (registers)
        registers[1] = '\0';
    struct site place;
    if (!read_frame(profile, text, &place))
        return;
    struct function *const function = &profile->functions.items[place.function];
    add_spot(function, place.address);
    if (registers)
        add_snapshot(function, place.address, registers + 2);
    function->samples++;
    profile->samples++;
    struct thread *const thread = find_thread(profile, id, seconds);
    // A long gap is more likely a sleep than work in the kernel.
    function->missed += fmin(fmax(round((seconds - thread->seconds) * SAMPLE_HZ) - 1, 0), 200);
    thread->seconds = seconds;
}

// A sample is "THREAD TIME: EVENT: FRAME REGISTERS". A stack has each frame on a line of its own.
void profile_add_line(struct profile *profile, char *line) {
    struct site frame;
    if (*line == '\t') {
        if (profile->stacks.count > 0 && read_frame(profile, line, &frame))
            APPEND(struct site, &profile->stacks.items[profile->stacks.count - 1], frame);
        return;
    }
    char *rest;
    const long thread = strtol(line, &rest, 10);
    const double seconds = strtod(rest, &rest);
    if (*rest != ':' || !isfinite(seconds))
        return;
    rest += 1 + strspn(rest + 1, " ");
    char *const event_end = rest + strcspn(rest, " ");
    const char *const graph = strstr(rest, "call-graph");
    if (starts_with(rest, "PERF_RECORD_MMAP"))
        add_mapping(profile, rest);
    else if (graph && graph < event_end)
        APPEND(struct stack, &profile->stacks, (struct stack){0});
    else
        add_sample(profile, thread, seconds, event_end);
}

void profile_free(struct profile *profile) {
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function *const function = &profile->functions.items[i];
        free(function->name);
        free(function->file);
        free(function->spots.items);
        free(function->snapshots.items);
    }
    for (size_t i = 0; i < profile->stacks.count; i++)
        free(profile->stacks.items[i].items);
    for (size_t i = 0; i < profile->mappings.count; i++)
        free(profile->mappings.items[i].file);
    free(profile->functions.items);
    free(profile->stacks.items);
    free(profile->threads.items);
    free(profile->mappings.items);
    *profile = (struct profile){0};
}
