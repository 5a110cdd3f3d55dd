#include "asm/rivals.h"

#include "asm/trace.h"

// Set-up, such as building a table for each pair of bytes, makes no more iterations than this.
enum { FEW_ITERATIONS = 65536 };

struct rival {
    size_t loop, depth;
    size_t growth;     // How many of it and the loops round it depend on the input.
    double iterations; // The product of those that do not.
    struct stride stride;
};

static struct rival size_up(const struct graph *graph, size_t loop, size_t element_bytes) {
    struct rival rival = {loop, graph->loops.items[loop].depth, 0, 1,
                          find_stride(graph, loop, element_bytes)};
    for (size_t level = loop; level != NOWHERE; level = graph->loops.items[level].parent) {
        const double iterations = fixed_iterations(graph, level);
        rival.growth += iterations == 0;
        rival.iterations *= iterations == 0 ? 1 : iterations;
    }
    return rival;
}

static bool dwarfs(const struct rival *a, const struct rival *b) {
    return b->growth == 0 &&
           (a->growth > 0 ? b->iterations <= FEW_ITERATIONS : a->iterations >= 8 * b->iterations);
}

static bool leads_to(const struct graph *graph, const struct rival *a, const struct rival *b) {
    const struct path path =
        shortest_path(graph, graph->loops.items[a->loop].head, graph->loops.items[b->loop].head);
    free(path.items);
    return path.count > 0;
}

static bool is_remainder(const struct graph *graph, const struct rival *rest,
                         const struct rival *bulk) {
    const struct stride *const small = &rest->stride, *const large = &bulk->stride;
    // Vector code may multiply by a constant with shifts and adds.
    const unsigned work = large->work | (large->vectors ? WORK_MULTIPLIES : 0);
    const bool wider = large->width > small->width || bulk->depth > rest->depth;
    if (small->work & ~work)
        return false;
    // clang sometimes does the odd elements first.
    if (leads_to(graph, rest, bulk))
        return wider && small->work == large->work && large->accesses >= 2 * small->accesses &&
               !starts_afresh(graph, rest->loop, bulk->loop);
    // With neither before the other, the function chooses one, as when two arrays may overlap.
    if (!leads_to(graph, bulk, rest))
        return wider;
    // A compiler may vectorise the author's own remainder as widely as the main loop.
    const bool as_wide = large->vectors && small->vectors && large->width == small->width;
    return (wider || as_wide) && !starts_afresh(graph, bulk->loop, rest->loop);
}

static bool outweighs(const struct graph *graph, const struct rival *a, const struct rival *b,
                      size_t element_bytes) {
    if (dwarfs(a, b) || dwarfs(b, a))
        return dwarfs(a, b);
    if (element_bytes != ELEMENT_UNKNOWN && a->stride.walks_array != b->stride.walks_array)
        return a->stride.walks_array;
    if (a->depth != b->depth && a->growth != b->growth &&
        (a->depth > b->depth) == (a->growth > b->growth))
        return a->depth > b->depth;
    if (a->stride.only_fills != b->stride.only_fills)
        return b->stride.only_fills;
    return a->depth >= b->depth && is_remainder(graph, b, a);
}

size_t choose_among_rivals(const struct graph *graph, const size_t *loops, size_t count,
                           size_t element_bytes, bool one_in_source) {
    struct rival *const rivals = NEW(struct rival, count);
    for (size_t i = 0; i < count; i++)
        rivals[i] = size_up(graph, loops[i], element_bytes);
    size_t hot = NOWHERE, widest = 0;
    bool tied = false;
    for (const struct rival *one = rivals; one < rivals + count; one++) {
        bool outweighed = false;
        for (const struct rival *other = rivals; other < rivals + count && !outweighed; other++)
            outweighed = other != one && outweighs(graph, other, one, element_bytes);
        const size_t width = one_in_source ? one->stride.width : 0;
        if (outweighed || width < widest)
            continue;
        tied = hot != NOWHERE && width == widest;
        hot = one->loop;
        widest = width;
    }
    free(rivals);
    return tied ? NOWHERE : hot;
}
