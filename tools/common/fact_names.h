// The facts of common/facts.h. This file includes nothing, so that lab.h can include it.
#ifndef FACT_NAMES_H
#define FACT_NAMES_H

// Latencies are in cycles.
enum fact {
    FACT_WIDTH,
    FACT_ADDS_PER_CYCLE,
    FACT_MULTIPLIES_PER_CYCLE,
    FACT_MULTIPLY_LATENCY,
    FACT_LOADS_PER_CYCLE,
    FACT_WINDOW,
    FACT_MISPREDICT_CYCLES,
    FACT_LINE_BYTES,
    FACT_L1_BYTES,
    FACT_L1_WAYS,
    FACT_L1_LATENCY,
    FACT_L2_BYTES,
    FACT_L2_LATENCY,
    FACT_MEMORY_LATENCY,
    FACT_PAGE_BYTES,
    FACT_TLB_ENTRIES,
    FACT_COUNT
};

#endif
