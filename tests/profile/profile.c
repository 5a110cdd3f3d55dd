// The readers of perf and objdump, and the reasoning from their figures to a bound.
#include "../unit/check.h"
#include "profile/clues.h"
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
    strings_free(&lines);
    return profile;
}

static void test_profile(void) {
    struct profile profile = profile_of(script);
    const struct function *const functions = profile.functions.items;
    CHECK(profile.samples == 3 && profile.functions.count == 3 && profile.threads.count == 2);
    CHECK(same(functions[0].name, "f<a+0x1, (b)>::operator()") &&
          same(functions[0].file, "/my (old) dir/a"));
    CHECK(functions[0].start == 0x11e0 && functions[0].samples == 2 && functions[0].missed == 4);
    CHECK(functions[0].snapshots.items[0].registers[10] == 255 &&
          functions[0].snapshots.items[1].registers[3] == 9);
    CHECK(profile.stacks.items[0].count == 2 && profile.stacks.items[0].items[1].address == 0x1090);
    CHECK(same(functions[2].name, "[libz.so]"));

    struct shares shares = shares_of(&profile, 0.75, 0.25);
    CHECK(shares.count == 3 && shares.items[0].part.value == 0.5 && shares.user_part == 0.75);
    char *const svg = flame_graph(&profile, &shares, "a&b\x01");
    CHECK(strstr(svg, "<title>main: 50.0%, of which 0.0%") && strstr(svg, "a&amp;b?"));
    CHECK(strstr(svg, "<title>f&lt;a+0x1, (b)&gt;::operator(): 50.0%, of which 50.0%"));
    free(svg);
    free(shares.items);
    profile_free(&profile);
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

static void test_code(void) {
    struct code code = code_read(x86);
    const struct operation *at = code.items;
    CHECK(code.count == 13 && at[5].step == 4 && at[10].step == -1 && at[10].written == 3);
    CHECK(at[3].stores && at[3].base == 7 && at[3].index == 0 && at[3].scale == 4);
    CHECK(!at[4].place && at[6].place && !at[6].stores && at[8].written == -1);
    CHECK(at[7].kind == KIND_BRANCH && at[7].target == 0x100a && at[12].kind == KIND_RETURN);
    code.items[5].samples = 45;
    code.items[8].samples = 45;
    code.items[4].samples = 10;
    const struct stretch hot = hot_stretch(&code);
    CHECK(hot.loops && hot.first == 3 && hot.last == 9);
    code_free(&code);

    code = code_read(aarch64);
    at = code.items;
    CHECK(at[0].written == 0 && at[0].step == 4 && !at[0].stores);
    CHECK(at[1].stores && at[1].base == 1 && at[1].index == 4 && at[1].scale == 8);
    CHECK(at[2].step == 0 && at[3].step == -1 && at[3].narrow);
    CHECK(at[4].target == 0x800 && at[5].target == 0x800);
    code_free(&code);
}

// The registers that are kept stand for the whole of a long run, and not for its start.
static void test_snapshots(void) {
    struct profile profile = {0};
    for (unsigned i = 0; i < 5 * MOST_SNAPSHOTS; i++) {
        char *const line = format_string(
            "7 %f: cpu-clock/freq=1999/u: 1204 f+0x4 (/a) ABI:2 AX:0x%x", i / 2000.0, i);
        profile_add_line(&profile, line);
        free(line);
    }
    const struct function *const function = profile.functions.items;
    CHECK(function->snapshots.count == 5 * MOST_SNAPSHOTS / 8);
    for (size_t i = 0; i < function->snapshots.count; i++)
        CHECK(function->snapshots.items[i].registers[0] == 8 * i);
    profile_free(&profile);
}

#define STEP(bytes) "1010:\tadd $" #bytes ",%rax\n1014:\tcmp %rax,%rcx\n1018:\tjne 1000\n"
#define LOAD "1000:\tmov (%rdi,%rax,1),%rdx\n1004:\tadd %rdx,%r8\n"
#define COPY "1000:\tmov (%rdi,%rax,1),%rdx\n1004:\tmov %rdx,(%rsi,%rax,1)\n"

// A made-up run of 1,000 samples of one loop.
struct judged {
    enum cause cause;
    const char *loop;
    uint64_t range;      // rax is a multiple of 8 below this.
    uint64_t apart;      // From rdi to rsi.
    double after_access; // Of the samples, at 0x1004. The rest are at 0x1018.
    double model_cycles, model_throughput;
};

enum { SMALL = 8 << 10, LARGE = 64 << 20 };

static const struct judged judged[] = {
    {CAUSE_LATENCY, LOAD STEP(0x8), SMALL, 0, 200, 4, 1},
    {CAUSE_PORTS, LOAD STEP(0x8), SMALL, 0, 900, 1, 1},
    {CAUSE_LATENCY, LOAD STEP(0x8), LARGE, 0, 50, 4, 1},
    {CAUSE_MEMORY, LOAD STEP(0x1000), LARGE, 0, 950, 1, 1},
    {CAUSE_PORTS, COPY STEP(0x8), SMALL, LARGE, 500, 1, 1},
    // It copies within one array, so each load may wait for the store before it.
    {CAUSE_UNKNOWN, COPY STEP(0x8), SMALL, 8, 500, 1, 1},
    // Two iterations at a time; a stream too slow to outrun a prefetcher; samples spread evenly.
    {CAUSE_UNKNOWN, LOAD STEP(0x8), 16, 0, 900, 1, 1},
    {CAUSE_UNKNOWN, LOAD STEP(0x8), LARGE, 0, 950, 5, 5},
    {CAUSE_UNKNOWN, LOAD STEP(0x1000), LARGE, 0, 400, 1, 1},
    // No model; an address that comes from data; a branch, a call and an atomic in the loop.
    {CAUSE_UNKNOWN, LOAD STEP(0x8), SMALL, 0, 200, NAN, NAN},
    {CAUSE_UNKNOWN, LOAD "1008:\tmov %rdx,%rdi\n" STEP(0x8), SMALL, 0, 950, 5, 1},
    {CAUSE_UNKNOWN, LOAD "1008:\tje 1010\n" STEP(0x8), SMALL, 0, 200, 4, 1},
    {CAUSE_UNKNOWN, LOAD "1008:\tcall 2000\n" STEP(0x8), SMALL, 0, 200, 4, 1},
    {CAUSE_UNKNOWN, LOAD "1008:\tlock incl (%rsi)\n" STEP(0x8), SMALL, LARGE, 200, 4, 1},
};

static void test_bounds(void) {
    const double l1 = 8 * (double)sysconf(_SC_PAGESIZE), l2 = 0x1p20;
    for (const struct judged *row = judged; row < judged + COUNT_OF(judged); row++) {
        struct function function = {.name = "f", .file = "/a", .samples = 1000};
        for (int i = 0; i < 1000; i++)
            APPEND(struct snapshot, &function.snapshots,
                   (struct snapshot){
                       0x1004,
                       {[0] = 8 * below(row->range / 8), [6] = LARGE + row->apart, [7] = LARGE}});
        struct code code = code_read(row->loop);
        code.items[1].samples = row->after_access;
        code.items[code.count - 1].samples = 1000 - row->after_access;
        struct clues clues = kernel_clues(&(struct profile){0}, &function, 0);
        add_code_clues(&clues, &(struct profile){0}, &function, &code, hot_stretch(&code));
        clues.model_cycles = row->model_cycles;
        clues.model_throughput = row->model_throughput;
        const struct diagnosis found = find_cause(&clues, l1, l2);
        if (found.cause != row->cause)
            fprintf(stderr, "row %td: %s\n", row - judged, found.reason);
        CHECK(found.cause == row->cause);
        clues.samples = 50;
        CHECK(find_cause(&clues, l1, l2).cause == CAUSE_UNKNOWN);
        clues.kernel_ratio = 3;
        CHECK(find_cause(&clues, l1, l2).cause == CAUSE_SYSTEM);
        code_free(&code);
        free(function.snapshots.items);
    }
}

static void test_damaged_input(void) {
    for (int i = 0; i < 1500; i++) {
        char *const texts[] = {mutate(script), mutate(i % 2 ? x86 : aarch64)};
        struct profile profile = profile_of(texts[0]);
        double samples = 0;
        for (size_t j = 0; j < profile.functions.count; j++)
            samples += profile.functions.items[j].samples;
        CHECK(samples == profile.samples);
        profile_free(&profile);
        struct code code = code_read(texts[1]);
        if (code.count > 0) {
            code.items[below(code.count)].samples = 1;
            const struct stretch hot = hot_stretch(&code);
            CHECK(hot.last < code.count && samples_in(&code, hot) == 1);
        }
        code_free(&code);
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            free(texts[j]);
    }
}

int main(void) {
    test_profile();
    test_code();
    test_snapshots();
    test_bounds();
    test_damaged_input();
    return 0;
}
