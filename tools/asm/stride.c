#include "asm/stride.h"

#include "asm/trace.h"

// No register is wider, so an access that moves further than this skips data.
enum { WIDEST_ACCESS = 64 };

static uint64_t address_of(const struct trace *trace, size_t access) {
    return trace->accesses.items[access].address;
}

// The bytes by which access `at` moves, if it and its neighbours leave no gaps; else 0.
static uint64_t dense_step(const struct trace traces[3], size_t at) {
    const uint64_t first = address_of(&traces[0], at), second = address_of(&traces[1], at);
    if (second - first != address_of(&traces[2], at) - second)
        return 0;
    size_t neighbours = 0;
    for (size_t i = 0; i < traces[0].accesses.count; i++)
        neighbours += cpu_distance(address_of(&traces[0], i), first) < NEARBY;
    const uint64_t step = cpu_distance(first, second);
    return step <= WIDEST_ACCESS * neighbours ? step : 0;
}

// Two fields of one struct, or a load and a store of one place, are one element.
static bool repeats_place(const struct trace *trace, size_t at) {
    for (size_t i = 0; i < at; i++)
        if (cpu_distance(address_of(trace, i), address_of(trace, at)) < WIDEST_ACCESS)
            return true;
    return false;
}

// The step of the loop's counter, when every register that counts agrees on it.
static size_t counter_step(const struct trace traces[3]) {
    uint64_t found = 0;
    for (size_t i = 0; i < CPU_REGISTERS; i++) {
        const uint64_t step = cpu_distance(traces[0].registers[i], traces[1].registers[i]);
        if (step == 0 || step >= NEARBY)
            continue;
        if (found && step != found)
            return 0;
        found = step;
    }
    return (size_t)found;
}

// The multiplies of floats in one instruction, fused with an add or not.
static size_t multiplies_in(const struct statement *statement, enum isa isa) {
    const char *const name = statement->name, *const operands = statement->operands;
    if (statement->kind != STATEMENT_INSTRUCTION)
        return 0;
    if (isa == ISA_AARCH64) {
        // Apple writes the lanes on the mnemonic, as in fmla.4s.
        if (!starts_with(name, "fmla") && !starts_with(name, "fmul") && !same(name, "fmadd"))
            return 0;
        return strstr(name, ".4s") || strstr(operands, ".4s")   ? 4
               : strstr(name, ".2s") || strstr(operands, ".2s") ? 2
                                                                : 1;
    }
    if (!starts_with(name + (*name == 'v'), "mul") && !starts_with(name, "vfmadd"))
        return 0;
    if (!ends_with(name, "ps"))
        return ends_with(name, "ss");
    return strstr(operands, "zmm") ? 16 : strstr(operands, "ymm") ? 8 : 4;
}

// Arrays that step by 16 and by 64 bytes have elements of different sizes, and nothing says which
// of them is the lab's. The count is then sure only when the smaller step is one element.
static size_t dense_elements(size_t least, size_t most, size_t element_bytes) {
    const bool sure = least % element_bytes == 0 && (least == most || least == element_bytes);
    return sure ? least / element_bytes : 0;
}

static struct stride measure_steps(const struct trace traces[3], size_t element_bytes) {
    struct stride stride = {0};
    size_t least = SIZE_MAX, most = 0, sparse = 0;
    for (size_t i = 0; i < traces[0].accesses.count; i++) {
        const struct access access = traces[0].accesses.items[i];
        if (access.address == address_of(&traces[1], i) ||
            cpu_distance(access.address, traces[0].stack) < NEARBY)
            continue;
        stride.accesses++;
        stride.work |= access.only_stores ? WORK_STORES : WORK_LOADS;
        const size_t step = (size_t)dense_step(traces, i);
        least = step > 0 && step < least ? step : least;
        most = step > most ? step : most;
        sparse += step == 0 && !repeats_place(&traces[0], i);
    }
    const bool sized = element_bytes != ELEMENT_UNKNOWN;
    stride.walks_array = element_bytes != 0 && most + sparse > 0;
    if (!stride.walks_array) {
        stride.width = counter_step(traces);
        stride.elements = element_bytes == 0 ? stride.width : 0;
    } else if (most > 0) {
        stride.width = least;
        stride.elements = sized ? dense_elements(least, most, element_bytes) : 0;
    } else { // A column of a matrix, or one field of a large struct: each access is an element.
        stride.width = sparse * (sized ? element_bytes : 1);
        stride.elements = sized ? sparse : 0;
    }
    return stride;
}

static struct stride follow_branches(const struct graph *graph, size_t loop, size_t element_bytes,
                                     uint64_t choices) {
    const struct path iteration = iteration_path(graph, loop, choices);
    struct trace traces[3];
    trace_iterations(graph, &iteration, traces, 3);
    const struct stride stride = measure_steps(traces, element_bytes);
    for (size_t i = 0; i < 3; i++)
        free(traces[i].accesses.items);
    free(iteration.items);
    return stride;
}

// An iteration takes one arm of each branch, so the arms are followed one at a time: never taken,
// always taken, and mixed. The count stands only if every way gives the same.
static struct stride follow_every_way(const struct graph *graph, size_t loop,
                                      size_t element_bytes) {
    static const uint64_t other_ways[] = {UINT64_MAX, 0x5555555555555555, 0xAAAAAAAAAAAAAAAA};
    struct stride stride = follow_branches(graph, loop, element_bytes, 0);
    for (size_t i = 0; i < COUNT_OF(other_ways); i++) {
        const struct stride other = follow_branches(graph, loop, element_bytes, other_ways[i]);
        stride.walks_array |= other.walks_array;
        stride.work |= other.work;
        stride.width = other.width > stride.width ? other.width : stride.width;
        stride.elements = other.elements == stride.elements ? stride.elements : 0;
    }
    return stride;
}

static unsigned work_of(const struct statement *instruction, enum isa isa) {
    const char *const name = instruction->name;
    if (flow_of(instruction, isa) == FLOW_CALL)
        return WORK_CALLS;
    if (strstr(name, "div") || strstr(name, "sqrt"))
        return WORK_DIVIDES;
    const bool multiplies = strstr(name, "mul") || strstr(name, "madd") || strstr(name, "msub") ||
                            strstr(name, "mla") || strstr(name, "mls");
    return multiplies ? WORK_MULTIPLIES : 0;
}

static bool uses_vectors(const struct statement *instruction, enum isa isa) {
    const char *const name = instruction->name, *const operands = instruction->operands;
    if (isa == ISA_AARCH64)
        return strchr("vqz{", *operands) && *operands;
    return strstr(operands, "mm") && !strstr(name, "ss") && !strstr(name, "sd");
}

struct stride find_stride(const struct graph *graph, size_t loop, size_t element_bytes) {
    const bool by_multiplies = element_bytes == ELEMENT_MULTIPLY;
    struct stride stride =
        follow_every_way(graph, loop, by_multiplies ? ELEMENT_UNKNOWN : element_bytes);
    const struct range extent = graph->loops.items[loop].extent;
    const enum isa isa = graph->listing->isa;
    size_t multiplies = 0, instructions = 0;
    for (size_t i = extent.first; i < extent.end; i++) {
        if (graph->nodes[i].loop != loop || graph->statements[i].kind != STATEMENT_INSTRUCTION)
            continue;
        instructions++;
        multiplies += multiplies_in(&graph->statements[i], isa);
        stride.work |= work_of(&graph->statements[i], isa);
        stride.vectors |= uses_vectors(&graph->statements[i], isa);
    }
    // Beside its stores, a loop needs up to 4 instructions: two steps, a compare and a branch.
    stride.only_fills = stride.work == WORK_STORES && instructions <= stride.accesses + 4;
    if (by_multiplies) {
        stride.walks_array = multiplies > 0;
        stride.width = stride.elements = multiplies;
    }
    return stride;
}
