#include "profile/profile.h"

#include "common/encoding.h"

#include <math.h>

// A name is the user's text. It must not steer a terminal, or break a line.
static char *printable(const char *raw) {
    char *const name = as_utf8(raw);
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

// Returns the index of the symbol, which is added if it is new. `name` may be NULL.
static size_t find_symbol(struct profile *profile, const char *name, const char *file,
                          uint64_t start) {
    for (size_t i = 0; i < profile->symbols.count; i++) {
        const struct symbol *const known = &profile->symbols.items[i];
        if (known->named == (name != NULL) && (!name || known->start == start) &&
            same(known->file, file))
            return i;
    }
    const char *const form = *file == '[' ? "%s" : "[%s]";
    APPEND(struct symbol, &profile->symbols,
           (struct symbol){.name = printable(name ? name : format_string(form, base_name(file))),
                           .file = copy_string(file),
                           .named = name != NULL,
                           .start = name ? start : 0});
    return profile->symbols.count - 1;
}

bool is_library(const struct symbol *symbol) {
    return *symbol->file != '/' || starts_with(symbol->file, "/usr/lib") ||
           starts_with(symbol->file, "/lib") || ends_with(symbol->name, "@plt");
}

static void add_hit(struct symbol *symbol, uint64_t address) {
    for (size_t i = symbol->hits.count; i-- > 0;)
        if (symbol->hits.items[i].address == address) {
            symbol->hits.items[i].samples++;
            return;
        }
    APPEND(struct hit, &symbol->hits, (struct hit){address, 1});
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
static bool read_frame(struct profile *profile, char *text, struct frame *frame) {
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
    *frame = (struct frame){find_symbol(profile, name, file, offset - into), offset};
    return true;
}

// "ABI:2    AX:0x73d7    BX:0x5644 ...", or on AArch64 "ABI:2    x0:0x73d7 ...".
static void read_registers(const char *text, uint64_t registers[REGISTER_COUNT]) {
    for (const char *colon; (colon = strchr(text = skip_spaces(text), ':'));) {
        char name[8] = "";
        for (size_t i = 0; text + i < colon && i + 1 < sizeof name; i++)
            name[i] = (char)tolower((unsigned char)text[i]);
        const int number = register_number(name, *name == 'x' ? ISA_AARCH64 : ISA_X86_64);
        char *end;
        const uint64_t value = strtoull(colon + 1, &end, 16);
        if (number != NO_REGISTER)
            registers[number] = value;
        text = end;
    }
}

// When the list is full, every other snapshot is dropped, and new ones are kept half as often.
static void add_snapshot(struct symbol *symbol, uint64_t address, const char *registers) {
    if ((uint64_t)symbol->samples % (UINT64_C(1) << symbol->halvings) != 0)
        return;
    if (symbol->snapshots.count == MOST_SNAPSHOTS) {
        symbol->snapshots.count /= 2;
        for (size_t i = 0; i < symbol->snapshots.count; i++)
            symbol->snapshots.items[i] = symbol->snapshots.items[2 * i];
        symbol->halvings++;
    }
    struct snapshot snapshot = {.address = address};
    read_registers(registers, snapshot.registers);
    APPEND(struct snapshot, &symbol->snapshots, snapshot);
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
    struct frame place;
    if (!read_frame(profile, text, &place))
        return;
    struct symbol *const symbol = &profile->symbols.items[place.symbol];
    add_hit(symbol, place.address);
    if (registers)
        add_snapshot(symbol, place.address, registers + 2);
    symbol->samples++;
    profile->samples++;
    struct thread *const thread = find_thread(profile, id, seconds);
    // A gap counts for at most 200 ticks, or 0.1 s: a longer one is more likely a sleep.
    symbol->missed_ticks += fmin(fmax(round((seconds - thread->seconds) * SAMPLE_HZ) - 1, 0), 200);
    thread->seconds = seconds;
}

// A sample is "THREAD TIME: EVENT: FRAME REGISTERS". A stack has each frame on a line of its own.
void profile_add_line(struct profile *profile, char *line) {
    struct frame frame;
    if (*line == '\t') {
        if (profile->stacks.count > 0 && read_frame(profile, line, &frame))
            APPEND(struct frame, &profile->stacks.items[profile->stacks.count - 1], frame);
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
