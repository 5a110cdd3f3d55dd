#include "asm/graph.h"

// Whether the walk met `node` while it was inside `ancestor`.
static bool descends(const struct graph *graph, size_t node, size_t ancestor) {
    return graph->nodes[ancestor].entered <= graph->nodes[node].entered &&
           graph->nodes[node].entered <= graph->nodes[ancestor].left;
}

// Returns the nodes in the order in which it met them.
static struct path walk_depth_first(const struct graph *graph) {
    struct path met = {0}, stack = {0};
    APPEND(size_t, &stack, 0);
    while (stack.count > 0) {
        const size_t at = stack.items[stack.count - 1];
        struct node *const node = &graph->nodes[at];
        if (!node->entered) {
            APPEND(size_t, &met, at);
            node->entered = met.count;
        }
        size_t next = NOWHERE;
        for (size_t way = 2; way-- > 0;)
            if (node->next[way] != NOWHERE && !graph->nodes[node->next[way]].entered)
                next = node->next[way];
        node->left = met.count;
        if (next == NOWHERE)
            stack.count--;
        else
            APPEND(size_t, &stack, next);
    }
    free(stack.items);
    return met;
}

// Goes backward from the head's back edges. `before` lists the nodes that lead to each node.
static void add_loop(struct graph *graph, size_t head, const struct path *before) {
    const size_t number = graph->loops.count, parent = graph->nodes[head].loop;
    struct loop loop = {head, parent, 1, true, {head, head + 1}};
    struct path waiting = {0};
    APPEND(size_t, &waiting, head);
    while (waiting.count > 0) {
        const struct path *const sources = &before[waiting.items[--waiting.count]];
        for (size_t i = 0; i < sources->count; i++) {
            const size_t at = sources->items[i];
            if (!descends(graph, at, head) || graph->nodes[at].loop == number)
                continue;
            graph->nodes[at].loop = graph->nodes[head].loop = number;
            loop.extent.first = at < loop.extent.first ? at : loop.extent.first;
            loop.extent.end = at >= loop.extent.end ? at + 1 : loop.extent.end;
            APPEND(size_t, &waiting, at);
        }
    }
    free(waiting.items);
    if (graph->nodes[head].loop != number)
        return;
    if (parent != NOWHERE) {
        graph->loops.items[parent].innermost = false;
        loop.depth += graph->loops.items[parent].depth;
    }
    APPEND(struct loop, &graph->loops, loop);
}

static void find_loops(struct graph *graph) {
    const struct path met = walk_depth_first(graph);
    struct path *const before = NEW(struct path, graph->count);
    for (size_t i = 0; i < met.count; i++)
        for (size_t way = 0; way < 2; way++)
            if (graph->nodes[met.items[i]].next[way] != NOWHERE)
                APPEND(size_t, &before[graph->nodes[met.items[i]].next[way]], met.items[i]);
    for (size_t i = 0; i < met.count; i++)
        add_loop(graph, met.items[i], before);
    for (size_t i = 0; i < graph->count; i++)
        free(before[i].items);
    free(before);
    free(met.items);
}

struct graph graph_build(const struct listing *listing, struct range function) {
    const size_t count = function.end - function.first;
    struct graph graph = {
        listing, listing->items + function.first, NEW(struct node, count), count, {0}};
    size_t *const targets = find_targets(listing, function);
    for (size_t i = 0; i < count; i++) {
        const enum flow flow = flow_of(&graph.statements[i], listing->isa);
        const bool falls = flow != FLOW_JUMP && flow != FLOW_RETURN && i + 1 < count;
        graph.nodes[i] = (struct node){{falls ? i + 1 : NOWHERE, targets[i]}, NOWHERE, 0, 0};
    }
    free(targets);
    if (count > 0)
        find_loops(&graph);
    return graph;
}

void graph_free(struct graph *graph) {
    free(graph->nodes);
    free(graph->loops.items);
}

bool is_in_loop(const struct graph *graph, size_t node, size_t loop) {
    size_t round = node == NOWHERE ? NOWHERE : graph->nodes[node].loop;
    while (round != NOWHERE && round != loop)
        round = graph->loops.items[round].parent;
    return round == loop;
}

// Breadth first, noting where each node was reached from.
struct path shortest_path(const struct graph *graph, size_t from, size_t to) {
    struct visit {
        bool made;
        size_t from, steps;
    } *const visits = NEW(struct visit, graph->count);
    size_t *const queue = NEW(size_t, graph->count + 1), queued = 0;
    queue[queued++] = from;
    for (size_t i = 0; i < queued && !visits[to].made; i++) {
        const size_t at = queue[i];
        for (size_t way = 0; way < 2; way++) {
            const size_t next = graph->nodes[at].next[way];
            if (next == NOWHERE || visits[next].made ||
                (descends(graph, at, next) && (next != from || next != to)))
                continue;
            visits[next] = (struct visit){true, at, visits[at].steps + 1};
            queue[queued++] = next;
        }
    }
    const size_t steps = visits[to].steps;
    const struct path path = {NEW(size_t, steps), steps, steps};
    for (size_t i = steps, at = to; i-- > 0;)
        path.items[i] = at = visits[at].from;
    free(queue);
    free(visits);
    return path;
}

struct path iteration_path(const struct graph *graph, size_t loop, uint64_t choices) {
    const size_t head = graph->loops.items[loop].head;
    struct path path = {0};
    size_t at = head;
    do {
        APPEND(size_t, &path, at);
        const size_t *const next = graph->nodes[at].next;
        const bool falls = is_in_loop(graph, next[0], loop);
        const bool free_choice = falls && is_in_loop(graph, next[1], loop);
        at = next[free_choice ? choices & 1 : !falls];
        choices = free_choice ? choices >> 1 | choices << 63 : choices;
    } while (at != head && at != NOWHERE && path.count < graph->count);
    return path;
}
