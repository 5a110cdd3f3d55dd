#include "asm/loops.h"

#include "asm/rivals.h"
#include "asm/sources.h"

// Every pair of rivals is compared, and among this many none would stand out.
enum { MOST_RIVALS = 48 };

const char why_no_loop[] = "it has no loop";

static bool is_instruction(const struct graph *graph, size_t node) {
    return graph->statements[node].kind == STATEMENT_INSTRUCTION;
}

// Whether each statement of `run` is in the loop and runs on into the next, if no branch is taken.
static bool is_straight(const struct graph *graph, size_t loop, struct range run) {
    for (size_t i = run.first; i < run.end; i++)
        if (graph->nodes[i].loop != loop || (i + 1 < run.end && graph->nodes[i].next[0] == NOWHERE))
            return false;
    return true;
}

// Padding in a disassembly, or the jump by which clang's unoptimised code leaves a loop.
static bool does_no_work(const struct graph *graph, size_t i) {
    return starts_with(graph->statements[i].name, "nop") ||
           (i > 0 && flow_of(&graph->statements[i], graph->listing->isa) == FLOW_JUMP &&
            flow_of(&graph->statements[i - 1], graph->listing->isa) == FLOW_BRANCH);
}

// The whole loop, if no other code lies within it. Otherwise the compiler has moved a path that it
// takes for rare out of the way, and what stays, from a label to the jump back to it, is the run.
static struct range find_run(const struct graph *graph, size_t loop) {
    const struct loop *const whole = &graph->loops.items[loop];
    struct range run = whole->extent;
    while (run.end > run.first && !is_instruction(graph, run.end - 1))
        run.end--;
    bool scattered = false;
    for (size_t i = run.first; i < run.end; i++)
        scattered |=
            graph->nodes[i].loop != loop && is_instruction(graph, i) && !does_no_work(graph, i);
    if (!scattered)
        return run;
    run = (struct range){0, 0};
    for (size_t last = whole->head; last < graph->count && graph->nodes[last].loop == loop;
         last++) {
        const struct range path = {graph->nodes[last].next[1], last + 1};
        if (path.first <= whole->head && is_straight(graph, loop, path))
            run = path;
    }
    return run;
}

static struct hot_loop describe(const struct graph *graph, size_t loop, size_t element_bytes) {
    const struct range run = find_run(graph, loop);
    if (run.end <= run.first)
        return (struct hot_loop){.why_none = "its loop is not one run of instructions"};
    const size_t offset = (size_t)(graph->statements - graph->listing->items);
    struct hot_loop hot = {.range = {offset + run.first, offset + run.end},
                           .elements = find_stride(graph, loop, element_bytes).elements};
    for (size_t i = 0; i < graph->count; i++)
        hot.aside += graph->nodes[i].loop == loop && is_instruction(graph, i) &&
                     (i < run.first || i >= run.end);
    for (size_t other = 0; other < graph->loops.count; other++)
        hot.rivals += other != loop && graph->loops.items[other].innermost;
    return hot;
}

// A `switch` may jump through a table of addresses. The graph has no edges to its cases.
static bool jumps_through_table(const struct graph *graph) {
    bool jumps = false, unreached = false;
    for (size_t i = 0; i < graph->count; i++) {
        const enum flow flow = flow_of(&graph->statements[i], graph->listing->isa);
        jumps |= flow == FLOW_JUMP && is_indirect(&graph->statements[i], graph->listing->isa);
        unreached |= !graph->nodes[i].entered && flow != FLOW_ONWARD;
    }
    return jumps && unreached;
}

static bool has_named_line(const struct graph *graph, struct range range, size_t loop) {
    for (size_t i = range.first; i < range.end; i++)
        if (graph->statements[i].named_hot && (loop == NOWHERE || graph->nodes[i].loop == loop))
            return true;
    return false;
}

static struct hot_loop choose_loop(const struct graph *graph, size_t element_bytes) {
    const bool named = has_named_line(graph, (struct range){0, graph->count}, NOWHERE);
    if (!named && jumps_through_table(graph))
        return (struct hot_loop){.why_none = "it jumps through a table, which hides its loops"};
    if (graph->loops.count == 0)
        return (struct hot_loop){.why_none = why_no_loop};
    size_t rivals[MOST_RIVALS], count = 0;
    for (size_t loop = 0; loop < graph->loops.count; loop++) {
        const struct loop *const one = &graph->loops.items[loop];
        if (one->innermost && (!named || has_named_line(graph, one->extent, loop)))
            rivals[count++ % MOST_RIVALS] = loop;
    }
    if (count == 0)
        return (struct hot_loop){.why_none = "its " HOT_LOOP_COMMENT " is on no innermost loop; "
                                             "that loop may hold another, or be unrolled whole"};
    const size_t hot = count == 1 ? rivals[0]
                       : count > MOST_RIVALS
                           ? NOWHERE
                           : choose_among_rivals(graph, rivals, count, element_bytes, named);
    if (hot != NOWHERE)
        return describe(graph, hot, element_bytes);
    return (struct hot_loop){
        .why_none = named ? "it has several loops marked " HOT_LOOP_COMMENT ", and none stands out"
                          : "it has several loops, and none stands out; in C, put the comment "
                            "`// " HOT_LOOP_COMMENT "` on the hot one's first line"};
}

struct hot_loop find_hot_loop(const struct listing *listing, struct range function,
                              size_t element_bytes) {
    struct graph graph = graph_build(listing, function);
    const struct hot_loop hot = choose_loop(&graph, element_bytes);
    graph_free(&graph);
    return hot;
}
