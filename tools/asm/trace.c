#include "asm/trace.h"

#include "asm/cpu_aarch64.h"
#include "asm/cpu_x86.h"

static void step(struct cpu *cpu, const struct graph *graph, size_t node) {
    const struct statement *const statement = &graph->statements[node];
    const enum isa isa = graph->listing->isa;
    const enum flow flow = flow_of(statement, isa);
    if (flow == FLOW_CALL)
        cpu->registers[0] = cpu_guess(cpu); // The result comes back in rax or x0.
    const bool tests_register = flow == FLOW_BRANCH && strchr("ct", *statement->name);
    if (statement->kind != STATEMENT_INSTRUCTION || !*statement->operands ||
        (flow != FLOW_ONWARD && !tests_register))
        return;
    struct strings operands = split_operands(statement->operands);
    if (isa == ISA_AARCH64)
        step_aarch64(cpu, statement->name, &operands);
    else
        step_x86(cpu, statement->name, &operands,
                 graph->listing->intel_syntax && !strchr(statement->operands, '%'));
    strings_free(&operands);
}

static void run(struct cpu *cpu, const struct graph *graph, const struct path *path) {
    cpu->accessed.count = 0;
    for (size_t i = 0; i < path->count; i++)
        step(cpu, graph, path->items[i]);
}

static uint64_t stack_pointer(const struct cpu *cpu, const struct graph *graph) {
    return cpu
        ->registers[graph->listing->isa == ISA_AARCH64 ? ARM_STACK_POINTER : X86_STACK_POINTER];
}

static struct path one_iteration(const struct graph *graph, size_t loop) {
    return shortest_path(graph, graph->loops.items[loop].head, graph->loops.items[loop].head);
}

void trace_iterations(const struct graph *graph, const struct path *iteration, struct trace *traces,
                      size_t count) {
    struct cpu cpu = cpu_start(0);
    run(&cpu, graph, iteration);
    for (struct trace *trace = traces; trace < traces + count; trace++) {
        run(&cpu, graph, iteration);
        trace->accesses = cpu.accessed;
        cpu.accessed = (struct accesses){0};
        memcpy(trace->registers, cpu.registers, sizeof trace->registers);
        trace->stack = stack_pointer(&cpu, graph);
    }
    cpu_free(&cpu);
}

// Stands for any number of a loop's iterations: whatever one of them changes is no longer known.
static void forget_changes(struct cpu *cpu, const struct graph *graph, size_t loop) {
    const struct path iteration = one_iteration(graph, loop);
    const struct cpu before = *cpu;
    run(cpu, graph, &iteration);
    for (size_t i = 0; i < CPU_REGISTERS; i++)
        if (cpu->registers[i] != before.registers[i])
            cpu->registers[i] = cpu_guess(cpu);
    for (size_t i = before.written.count; i < cpu->written.count; i++)
        cpu->written.items[i].value = cpu_guess(cpu);
    free(iteration.items);
}

static void travel(struct cpu *cpu, const struct graph *graph, size_t from, size_t to) {
    const struct path path = from == to ? (struct path){0} : shortest_path(graph, from, to);
    for (size_t i = 0; i < path.count; i++) {
        const size_t node = path.items[i], loop = graph->nodes[node].loop;
        if (loop != NOWHERE && graph->loops.items[loop].head == node)
            forget_changes(cpu, graph, loop);
        step(cpu, graph, node);
    }
    free(path.items);
}

// If a way out of the loop compares two numbers that are 2040 apart in the first iteration and 2032
// in the second, it is taken in the 256th.
double fixed_iterations(const struct graph *graph, size_t loop) {
    struct cpu cpu = cpu_start(0);
    travel(&cpu, graph, 0, graph->loops.items[loop].head);
    const struct path iteration = one_iteration(graph, loop);
    uint64_t *const first_gaps = NEW(uint64_t, iteration.count);
    double iterations = 0;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < iteration.count; i++) {
            step(&cpu, graph, iteration.items[i]);
            const size_t *const next = graph->nodes[iteration.items[i]].next;
            const bool leaves =
                next[1] != NOWHERE && next[0] != NOWHERE &&
                is_in_loop(graph, next[0], loop) != is_in_loop(graph, next[1], loop);
            const uint64_t gap = cpu_distance(cpu.compared, 0);
            if (round == 0)
                first_gaps[i] = gap;
            else if (leaves && gap < first_gaps[i] && first_gaps[i] <= UINT32_MAX)
                iterations = 1 + (double)first_gaps[i] / (double)(first_gaps[i] - gap);
        }
    }
    free(first_gaps);
    free(iteration.items);
    cpu_free(&cpu);
    return iterations;
}

// Where the earlier loop stopped is a guess, so it differs between two CPUs with different seeds.
bool starts_afresh(const struct graph *graph, size_t earlier, size_t later) {
    const struct loop *const loops = graph->loops.items;
    const struct path iteration = one_iteration(graph, later);
    struct cpu cpus[2] = {cpu_start(0), cpu_start(1)};
    for (struct cpu *cpu = cpus; cpu < cpus + 2; cpu++) {
        travel(cpu, graph, 0, loops[earlier].head);
        travel(cpu, graph, loops[earlier].head, loops[later].head);
        run(cpu, graph, &iteration);
    }
    free(iteration.items);
    size_t agreed = 0, disagreed = 0;
    for (size_t i = 0; i < cpus[0].accessed.count && i < cpus[1].accessed.count; i++) {
        const uint64_t address = cpus[0].accessed.items[i].address;
        if (cpu_distance(address, stack_pointer(&cpus[0], graph)) >= NEARBY)
            ++*(address == cpus[1].accessed.items[i].address ? &agreed : &disagreed);
    }
    cpu_free(&cpus[0]);
    cpu_free(&cpus[1]);
    return agreed > 0 && disagreed == 0;
}
