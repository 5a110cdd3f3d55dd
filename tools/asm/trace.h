// Runs paths of a function on the make-believe CPU (cpu.h), to learn what its loops do.
#ifndef TRACE_H
#define TRACE_H

#include "asm/cpu.h"
#include "asm/graph.h"

// One iteration.
struct trace {
    struct accesses accesses;                 // In order. The caller frees the items.
    uint64_t registers[CPU_REGISTERS], stack; // At its end.
};

// Records `count` iterations in a row, after one that lets the registers settle.
void trace_iterations(const struct graph *graph, const struct path *iteration, struct trace *traces,
                      size_t count);

// The iterations that a loop makes each time, when the instructions fix them, as in
// `for (i = 0; i < 256; i++)`. 0 when they depend on the input.
double fixed_iterations(const struct graph *graph, size_t loop);

// Whether loop `later`, coming after loop `earlier`, starts at the beginning of its arrays. A
// second pass does. A remainder does not: it starts where the earlier loop stopped.
bool starts_afresh(const struct graph *graph, size_t earlier, size_t later);

#endif
