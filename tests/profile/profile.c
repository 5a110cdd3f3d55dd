// The readers of perf and objdump, and the reasoning from their figures to a bound.
#include "../unit/check.h"
#include "profile/flame.h"

#include <unistd.h>

// As perf 6.1 prints them, with fewer registers. A stack's addresses are offsets already.
static const char script[] =
    "    0     0.000000: PERF_RECORD_MMAP2 7/7: [0x5500001000(0x1000) @ 0x1000 fe:00 1 0]: r-xp "
    "/my (old) dir/a\n"
    "    7  10.000000: cpu-clock/freq=1999/u:      5500001204 f<a+0x1, (b)>::operator()+0x24 (/my "
    "(old) dir/a) ABI:2    AX:0x1    SP:0x5   R10:0xff \n"
    "    7  10.000100: cpu-clock/freq=199,call-graph=dwarf,stack-size=8192/u: \n"
    "\t            1204 f<a+0x1, (b)>::operator()+0x24 (/my (old) dir/a)\n"
    "\t      5500001090 main+0x40 (/my (old) dir/a)\n"
    " ABI:2    AX:0x1 \n"
    "    7  10.002500: cpu-clock/freq=1999/u:      5500001204 f<a+0x1, (b)>::operator()+0x24 (/my "
    "(old) dir/a) ABI:2    x3:0x9 \n"
    "    8  10.002600: cpu-clock/freq=1999/u:      7f00000010 [unknown] (/lib/libz.so) ABI:2    "
    "AX:0x1 \n";

static struct profile profile_of(const char *text) {
    struct profile profile = {0};
    struct strings lines = split_lines(text);
    for (size_t i = 0; i < lines.count; i++)
        profile_add_line(&profile, lines.items[i]);
    return profile;
}

static void test_profile(void) {
    struct profile profile = profile_of(script);
    const struct symbol *const symbols = profile.symbols.items;
    CHECK(profile.samples == 3 && profile.symbols.count == 3 && profile.threads.count == 2);
    CHECK(same(symbols[0].name, "f<a+0x1, (b)>::operator()") &&
          same(symbols[0].file, "/my (old) dir/a"));
    CHECK(symbols[0].start == 0x11e0 && symbols[0].samples == 2 && symbols[0].missed_ticks == 4);
    CHECK(symbols[0].snapshots.items[0].registers[10] == 255 &&
          symbols[0].snapshots.items[1].registers[3] == 9);
    CHECK(profile.stacks.items[0].count == 2 && profile.stacks.items[0].items[1].address == 0x1090);
    CHECK(same(symbols[2].name, "[libz.so]"));

    struct shares shares = shares_of(&profile, 0.75, 0.25);
    CHECK(shares.count == 3 && shares.items[0].part.value == 0.5 && shares.user_part == 0.75);
    char *const svg = flame_graph(&profile, &shares, "a&b\x01");
    CHECK(strstr(svg, "<title>main: 50.0%, of which 0.0%") && strstr(svg, "a&amp;b?"));
    CHECK(strstr(svg, "<title>f&lt;a+0x1, (b)&gt;::operator(): 50.0%, of which 50.0%"));
    const struct interval half = sampled_share(50, 100);
    CHECK(near(half.low, 0.4038, 0.001) && near(half.high, 0.5962, 0.001));
}

// An outer loop round an inner one, whose `if` has one arm before it.
static const char x86[] = "0000000000001000 <f>:\n"
                          "    1000:\tmov    $0x40,%ebx\n"
                          "    1005:\txor    %eax,%eax\n"
                          "    1007:\tjmp    1010 <f+0x10>\n"
                          "    100a:\tadd    %rdx,0x8(%rdi,%rax,4)\n"
                          "    100d:\tnopl   (%rax)\n"
                          "    1010:\tadd    $0x4,%rax\n"
                          "    1014:\tcmpb   $0x0,0x2fe5(%rip)        # 4040 <x<a/b>>\n"
                          "    1018:\tje     100a <f+0xa>\n"
                          "    101a:\tcmp    %rsi,%rax\n"
                          "    101d:\tjne    1010 <f+0x10>\n"
                          "    101f:\tadd    $0xffffffff,%ebx\n"
                          "    1022:\tjne    1005 <f+0x5>\n"
                          "    1024:\tret\n";

static const char aarch64[] = " 800:\tldr\tw3, [x0], #4\n"
                              " 804:\tstr\tx3, [x1, x4, lsl #3]\n"
                              " 808:\tadd\tx5, x5, x3, lsl #2\n"
                              " 80c:\tsubs\tw2, w2, #0x1\n"
                              " 810:\tb.ne\t800 <g>  // b.any\n"
                              " 814:\ttbz\tw0, #3, 800 <g>\n";

static void test_x86_code(void) {
    const struct code code = code_read(x86);
    struct instruction *const at = code.items;
    CHECK(code.count == 13 && at[5].effects.step == 4);
    CHECK(at[10].effects.step == -1 && at[10].effects.written == 3);
    const struct memory_operand store = at[3].effects.memory;
    CHECK(store.stores && store.base == 7 && store.index == 0 && store.scale == 4);
    CHECK(!at[4].effects.memory.text && at[8].effects.written == NO_REGISTER);
    CHECK(at[6].effects.memory.text && !at[6].effects.memory.stores);
    CHECK(at[7].effects.flow == FLOW_BRANCH && at[at[7].target].address == 0x100a);
    CHECK(at[12].effects.flow == FLOW_RETURN);
    at[5].samples = at[8].samples = 45;
    struct hot_code hot = find_hot_code(&code);
    CHECK(hot.is_loop && hot.range.first == 5 && hot.range.end == 10);
    at[4].samples = 10; // The arm is hot too.
    hot = find_hot_code(&code);
    CHECK(hot.is_loop && hot.range.first == 3 && hot.range.end == 10);
}

static void test_aarch64_code(void) {
    const struct instruction *const at = code_read(aarch64).items;
    CHECK(at[0].effects.written == 0 && at[0].effects.step == 4 && !at[0].effects.memory.stores);
    const struct memory_operand store = at[1].effects.memory;
    CHECK(store.stores && store.base == 1 && store.index == 4 && store.scale == 8);
    CHECK(at[2].effects.step == 0 && at[3].effects.step == -1 && at[3].effects.narrow);
    CHECK(at[4].target == 0 && at[5].target == 0 && at[0].address == 0x800);
    CHECK(same(code_read(" 800:\tdc\tzva, x3\n").items[0].name, "dc")); // It looks like a byte.
}

// No branch leads to these loops: one is in a stripped file's second function, and one is closed by
// the cases of a `switch`.
static void test_hidden_loops(void) {
    static const char *const texts[] = {
        "10:\tret\n11:\tadd $1,%rax\n15:\tcmp %rax,%rcx\n18:\tjne 11\n1a:\tret\n",
        "10:\tnop\n11:\tjmp *(%rdx,%rax,8)\n15:\tinc %rax\n18:\tjmp 11\n1a:\tret\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct code code = code_read(texts[i]);
        code.items[2].samples = 100;
        const struct hot_code hot = find_hot_code(&code);
        CHECK(hot.is_loop && hot.range.first == 1 && hot.range.end == 4);
    }
}

// The registers that are kept stand for the whole of a long run, and not for its start.
static void test_snapshots(void) {
    struct profile profile = {0};
    for (unsigned i = 0; i < 5 * MOST_SNAPSHOTS; i++) {
        char *const line = format_string(
            "7 %f: cpu-clock/freq=1999/u: 1204 f+0x4 (/a) ABI:2 AX:0x%x", i / 2000.0, i);
        profile_add_line(&profile, line);
    }
    const struct symbol *const symbol = profile.symbols.items;
    CHECK(symbol->snapshots.count == 5 * MOST_SNAPSHOTS / 8);
    for (size_t i = 0; i < symbol->snapshots.count; i++)
        CHECK(symbol->snapshots.items[i].registers[0] == 8 * i);
}

#define STEP(bytes) "1010:\tadd $" #bytes ",%rax\n1014:\tcmp %rax,%rcx\n1018:\tjne 1000\n"
#define LOAD "1000:\tmov (%rdi,%rax,1),%rdx\n1004:\tadd %rdx,%r8\n"
#define COPY "1000:\tmov (%rdi,%rax,1),%rdx\n1004:\tmov %rdx,(%rsi,%rax,1)\n"

// A made-up run of 1,000 samples of one loop.
struct made_up_run {
    enum bound bound;
    const char *loop;
    uint64_t range;      // rax is a multiple of 8 below this.
    uint64_t apart;      // From rdi to rsi.
    double after_access; // Of the samples, at 0x1004. The rest are at 0x1018.
    double model_cycles, model_throughput;
};

enum { SMALL = 8 << 10, LARGE = 64 << 20 };

static const struct made_up_run runs[] = {
    {BOUND_LATENCY, LOAD STEP(0x8), SMALL, 0, 200, 4, 1},
    {BOUND_PORTS, LOAD STEP(0x8), SMALL, 0, 900, 1, 1},
    {BOUND_LATENCY, LOAD STEP(0x8), LARGE, 0, 50, 4, 1},
    {BOUND_MEMORY, LOAD STEP(0x1000), LARGE, 0, 950, 1, 1},
    {BOUND_PORTS, COPY STEP(0x8), SMALL, LARGE, 500, 1, 1},
    // It copies within one array, so each load may wait for the store before it.
    {BOUND_UNKNOWN, COPY STEP(0x8), SMALL, 8, 500, 1, 1},
    // Two iterations at a time; a stream too slow to outrun a prefetcher; samples spread evenly.
    {BOUND_UNKNOWN, LOAD STEP(0x8), 16, 0, 900, 1, 1},
    {BOUND_UNKNOWN, LOAD STEP(0x8), LARGE, 0, 950, 5, 5},
    {BOUND_UNKNOWN, LOAD STEP(0x1000), LARGE, 0, 400, 1, 1},
    // No model; an address that comes from data; a branch, a call and an atomic in the loop.
    {BOUND_UNKNOWN, LOAD STEP(0x8), SMALL, 0, 200, NAN, NAN},
    {BOUND_UNKNOWN, LOAD "1008:\tmov %rdx,%rdi\n" STEP(0x8), SMALL, 0, 950, 5, 1},
    {BOUND_UNKNOWN, LOAD "1008:\tje 1010\n" STEP(0x8), SMALL, 0, 200, 4, 1},
    {BOUND_UNKNOWN, LOAD "1008:\tcall 2000\n" STEP(0x8), SMALL, 0, 200, 4, 1},
    {BOUND_UNKNOWN, LOAD "1008:\tlock incl (%rsi)\n" STEP(0x8), SMALL, LARGE, 200, 4, 1},
};

static void test_bounds(void) {
    const double l1 = 8 * (double)sysconf(_SC_PAGESIZE), l2 = 0x1p20;
    for (const struct made_up_run *row = runs; row < runs + COUNT_OF(runs); row++) {
        struct symbol symbol = {.name = "f", .file = "/a", .samples = 1000};
        for (int i = 0; i < 1000; i++)
            APPEND(struct snapshot, &symbol.snapshots,
                   (struct snapshot){
                       0x1004,
                       {[0] = 8 * below(row->range / 8), [6] = LARGE + row->apart, [7] = LARGE}});
        struct code code = code_read(row->loop);
        code.items[1].samples = row->after_access;
        code.items[code.count - 1].samples = 1000 - row->after_access;
        struct evidence evidence = kernel_evidence(&(struct profile){0}, &symbol, 0);
        add_code_evidence(&evidence, &(struct profile){0}, &symbol, &code, find_hot_code(&code));
        evidence.model_cycles = row->model_cycles;
        evidence.model_throughput = row->model_throughput;
        const struct diagnosis found = diagnose(&evidence, l1, l2);
        if (found.bound != row->bound)
            fprintf(stderr, "row %td: %s\n", row - runs, found.reason);
        CHECK(found.bound == row->bound);
        evidence.samples = 50;
        CHECK(diagnose(&evidence, l1, l2).bound == BOUND_UNKNOWN);
        evidence.kernel_ratio = 3;
        CHECK(diagnose(&evidence, l1, l2).bound == BOUND_SYSTEM);
    }
}

static void test_damaged_input(void) {
    for (int i = 0; i < 1500; i++) {
        char *const texts[] = {mutate(script), mutate(i % 2 ? x86 : aarch64)};
        struct profile profile = profile_of(texts[0]);
        double samples = 0;
        for (size_t j = 0; j < profile.symbols.count; j++)
            samples += profile.symbols.items[j].samples;
        CHECK(samples == profile.samples);
        struct code code = code_read(texts[1]);
        if (code.count > 0) {
            code.items[below(code.count)].samples = 1;
            const struct hot_code hot = find_hot_code(&code);
            CHECK(hot.range.end <= code.count && samples_in(&code, hot.range) == 1);
        }
    }
}

int main(void) {
    test_profile();
    test_x86_code();
    test_aarch64_code();
    test_hidden_loops();
    test_snapshots();
    test_bounds();
    test_damaged_input();
    return 0;
}
