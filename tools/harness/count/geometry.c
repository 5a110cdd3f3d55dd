// A cache's geometry is its size, its ways and its line. 32 KiB in 8 ways of 64-byte lines has
// 32768 / (8 x 64) = 64 sets. valgrind needs that number to be a power of two, which it is not in
// every real cache, so this file finds the nearest geometry that valgrind accepts.
#include "harness/count/geometry.h"

#include "base/number.h"

// valgrind needs a line to hold the widest register. The upper limits keep it within an int, and
// keep emptying the cache cheap.
static const double least_line = 32, most_line = 65536, most_bytes = 0x1p30, most_l1_bytes = 0x1p24;

static bool is_power_of_two(double value) {
    return value >= 1 && exp2(round(log2(value))) == value;
}

struct cache geometry_nearest(struct cache cache) {
    const double line = exp2(round(log2(fmin(fmax(cache.line, least_line), most_line))));
    const double lines = fmax(fmin(cache.bytes, most_bytes) / line, 2);
    const double sets = exp2(floor(log2(fmax(lines / fmax(cache.ways, 1), 1))));
    const double ways = round(lines / sets);
    return (struct cache){sets * ways * line, ways, line};
}

char *geometry_describe(struct cache cache) {
    return format_string("%s, %.0f way%s, %.0f-byte lines", format_bytes(cache.bytes).text,
                         cache.ways, cache.ways == 1 ? "" : "s", cache.line);
}

char *geometry_parse(const char *typed, struct cache *cache) {
    double *const fields[] = {&cache->bytes, &cache->ways, &cache->line};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const size_t length = strcspn(typed, ",");
        char *const field = trim(copy_span(typed, length));
        size_t value = 0;
        const bool sound =
            parse_size(field, &value) && (typed[length] == ',') == (i + 1 < COUNT_OF(fields));
        free(field);
        if (!sound)
            return copy_string("give SIZE,WAYS,LINE as three whole numbers, such as 32K,8,64");
        *fields[i] = (double)value;
        typed += length + (typed[length] == ',');
    }
    if (cache->bytes > most_l1_bytes)
        return copy_string("give a size of at most 16M");
    const bool line_works =
        is_power_of_two(cache->line) && cache->line >= least_line && cache->line <= most_line;
    if (line_works && cache->bytes > cache->line &&
        is_power_of_two(cache->bytes / (cache->ways * cache->line)))
        return NULL;
    const struct cache near = geometry_nearest(*cache);
    return format_string("valgrind needs %s; the nearest that works is %.0f,%.0f,%.0f",
                         line_works
                             ? "two or more lines, and SIZE / (WAYS x LINE) to be a power of two"
                             : "a line that is a power of two from 32 to 65536",
                         near.bytes, near.ways, near.line);
}

static struct cache settle(struct cache real, struct cache usual, const char *name,
                           struct text *caveats) {
    const struct cache known = {real.bytes > 0 ? real.bytes : usual.bytes,
                                real.ways > 0 ? real.ways : usual.ways,
                                real.line > 0 ? real.line : usual.line};
    const struct cache near = geometry_nearest(known);
    char *const was = geometry_describe(known), *const is = geometry_describe(near);
    if (!(real.bytes > 0 && real.ways > 0 && real.line > 0))
        text_printf(caveats, "The system does not fully describe its %s, so it is taken to be %s. ",
                    name, is);
    else if (near.bytes != real.bytes || near.ways != real.ways || near.line != real.line)
        text_printf(caveats,
                    "valgrind cannot simulate this machine's %s (%s), so it has the nearest: %s. ",
                    name, was, is);
    free(was);
    free(is);
    return near;
}

struct geometry geometry_choose(const struct cache *l1) {
    struct text caveats = {0};
    struct geometry geometry;
    geometry.l1 =
        l1 ? *l1 : settle(machine_cache(1), (struct cache){32 << 10, 8, 64}, "L1d", &caveats);
    int level = CACHE_LEVELS;
    while (level > 2 && !(machine_cache(level).bytes > 0))
        level--;
    geometry.last =
        settle(machine_cache(level), (struct cache){8 << 20, 16, 64}, "last-level cache", &caveats);
    // A level cannot have less room, or shorter lines, than the one that it feeds.
    geometry.last = geometry_nearest((struct cache){fmax(geometry.last.bytes, geometry.l1.bytes),
                                                    geometry.last.ways,
                                                    fmax(geometry.last.line, geometry.l1.line)});
    geometry.caveats = trim(text_take(&caveats));
    return geometry;
}
