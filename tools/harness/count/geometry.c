// A cache's geometry is its size, its ways and its line. 32 KiB in 8 ways of 64-byte lines has
// 32768 / (8 x 64) = 64 sets. valgrind needs that number to be a power of two, which it is not in
// every real cache, so this file finds the nearest geometry that valgrind accepts.
#include "harness/count/geometry.h"

#include "common/number.h"

#include <math.h>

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

const char *geometry_describe(struct cache cache) {
    return format_string("%s, %.0f way%s, %.0f-byte lines", format_bytes(cache.bytes).text,
                         cache.ways, cache.ways == 1 ? "" : "s", cache.line);
}

bool geometry_parse(const char *typed, struct cache *cache, const char **error) {
    double *const fields[] = {&cache->bytes, &cache->ways, &cache->line};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const size_t length = strcspn(typed, ",");
        const bool more_follow = typed[length] == ',';
        size_t value = 0;
        if (!parse_size(trim(copy_span(typed, length)), &value) ||
            more_follow != (i + 1 < COUNT_OF(fields)))
            return set_error(error, "give SIZE,WAYS,LINE as three whole numbers, such as 32K,8,64");
        *fields[i] = (double)value;
        typed += length + more_follow;
    }
    if (cache->bytes > most_l1_bytes)
        return set_error(error, "give a size of at most 16M");
    const bool line_works =
        is_power_of_two(cache->line) && cache->line >= least_line && cache->line <= most_line;
    if (line_works && cache->bytes > cache->line &&
        is_power_of_two(cache->bytes / (cache->ways * cache->line)))
        return true;
    const struct cache near = geometry_nearest(*cache);
    return set_error(error, "valgrind needs %s; the nearest that works is %.0f,%.0f,%.0f",
                     line_works ? "two or more lines, and SIZE / (WAYS x LINE) to be a power of two"
                                : "a line that is a power of two from 32 to 65536",
                     near.bytes, near.ways, near.line);
}

// What valgrind is given for a cache of this machine. `usual` stands in for what is not reported.
static struct cache simulable(struct cache real, struct cache usual, const char *name,
                              struct text *caveats) {
    const struct cache known = {real.bytes > 0 ? real.bytes : usual.bytes,
                                real.ways > 0 ? real.ways : usual.ways,
                                real.line > 0 ? real.line : usual.line};
    const struct cache near = geometry_nearest(known);
    if (!(real.bytes > 0 && real.ways > 0 && real.line > 0))
        text_printf(caveats, "The system does not fully describe its %s, so it is taken to be %s. ",
                    name, geometry_describe(near));
    else if (near.bytes != real.bytes || near.ways != real.ways || near.line != real.line)
        text_printf(caveats,
                    "valgrind cannot simulate this machine's %s (%s), so it has the nearest: %s. ",
                    name, geometry_describe(known), geometry_describe(near));
    return near;
}

struct geometry geometry_choose(const struct cache *l1) {
    struct text caveats = {0};
    struct geometry geometry;
    geometry.l1 =
        l1 ? *l1 : simulable(machine_cache(1), (struct cache){32 << 10, 8, 64}, "L1d", &caveats);
    int level = CACHE_LEVELS;
    while (level > 2 && !(machine_cache(level).bytes > 0))
        level--;
    geometry.last = simulable(machine_cache(level), (struct cache){8 << 20, 16, 64},
                              "last-level cache", &caveats);
    // The last level must be at least as large as L1, with lines at least as long.
    geometry.last = geometry_nearest((struct cache){fmax(geometry.last.bytes, geometry.l1.bytes),
                                                    geometry.last.ways,
                                                    fmax(geometry.last.line, geometry.l1.line)});
    geometry.caveats = trim(text_take(&caveats));
    return geometry;
}
