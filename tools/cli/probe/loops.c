#include "cli/probe/loops.h"

// `\r` is a register's number, from the .irp around the instruction. No operand is a constant, as
// some cores work out adds of constants without using a unit.
#if defined(__x86_64__)
#define TWELVE "rax,rbx,rcx,rdx,r8,r9,r10,r11,r12,r13,r14,r15"
#define CLOBBERS                                                                              \
    "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0", \
        "xmm1", "xmm2", "xmm3", "cc", "memory"
#define NOP ".byte 0x0f, 0x1f, 0x40, 0\n" // Four bytes long, as every filler must be.
#define ADD "add %[data], %%\\r\n"
#define MULTIPLY "imul %[data], %%\\r\n"
#define LOAD "mov 8 * \\r(%[data]), %%rax\n"
#define INTEGER "lea (%[data], %[data]), %%rax\n"
#define VECTOR(n) "por %%xmm4, %%xmm" n "\n"
#define STORE "mov %[data], 8(%[data])\n"
#define STEP(cursor) "mov (%[" cursor "]), %[" cursor "]\n"
#define SKIP_TO(label) "lea " label "(%%rip), %%rax\n sub %[bytes], %%rax\n jmp *%%rax\n"
#define BRANCH "add %[bits], %[bits]\n jc 2f\n" NOP "2:\n"
#define NEXT_BITS                                                                         \
    "mov %[state], %[bits]\n and %[mask], %[bits]\n imul %[odd], %[state]\n add %[odd], " \
    "%[state]\n"
#define AGAIN "dec %[iterations]\n jnz 1b\n"
#define DATA "S" // With rsi as its base, a store needs no fifth byte.
#define FILLER_CLOBBERS "rax", "xmm0", "xmm1", "xmm2", "xmm3", "cc", "memory"
#else
#define TWELVE "4,5,6,7,8,9,10,11,12,13,14,15"
#define CLOBBERS                                                                              \
    "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15", "v0", "v1", \
        "v2", "v3", "cc", "memory"
#define NOP "nop\n"
#define ADD "add x\\r, %[data], %[data]\n"
#define MULTIPLY "mul x\\r, %[data], %[data]\n"
#define LOAD "ldr x4, [%[data], 8 * \\r]\n"
#define INTEGER "add x4, %[data], %[data]\n"
#define VECTOR(n) "add d" n ", d4, d5\n"
#define STORE "str %[data], [%[data], 8]\n"
#define STEP(cursor) "ldr %[" cursor "], [%[" cursor "]]\n"
#define SKIP_TO(label) "adr x4, " label "\n sub x4, x4, %[bytes]\n br x4\n"
#define BRANCH "adds %[bits], %[bits], %[bits]\n b.cs 2f\n" NOP "2:\n"
#define NEXT_BITS "and %[bits], %[state], %[mask]\n madd %[state], %[state], %[odd], %[odd]\n"
#define AGAIN "subs %[iterations], %[iterations], 1\n b.ne 1b\n"
#define DATA "r"
#define FILLER_CLOBBERS "x4", "v0", "v1", "v2", "v3", "cc", "memory"
#endif

#define LOOP(body) ".p2align 6\n 1:\n" body AGAIN
#define REPEAT(times, body) ".rept " #times "\n" body ".endr\n"
#define FOR_EACH(list, body) ".irp r," list "\n" body ".endr\n"

#define MIXED INTEGER LOAD INTEGER VECTOR("\\r") LOAD INTEGER

static _Alignas(128) uint64_t data[16];

_Static_assert(BODY_INSTRUCTIONS == 240, "each body below has that many instructions");
#define INDEPENDENT(body) \
    __asm__ volatile(LOOP(body) : [iterations] "+r"(iterations) : [data] DATA(data) : CLOBBERS)

void run_independent(enum instruction_kind kind, size_t iterations) {
    switch (kind) {
    case INDEPENDENT_NOPS: INDEPENDENT(REPEAT(240, NOP)); break;
    case INDEPENDENT_MIXED: INDEPENDENT(REPEAT(10, FOR_EACH("0,1,2,3", MIXED))); break;
    // Twelve chains keep four multipliers busy, if a multiply takes three cycles.
    case INDEPENDENT_ADDS: INDEPENDENT(REPEAT(20, FOR_EACH(TWELVE, ADD))); break;
    case INDEPENDENT_MULTIPLIES: INDEPENDENT(REPEAT(20, FOR_EACH(TWELVE, MULTIPLY))); break;
    case INDEPENDENT_LOADS: INDEPENDENT(REPEAT(30, FOR_EACH("0,1,2,3,4,5,6,7", LOAD))); break;
    }
}

_Static_assert(BRANCHES == 32, "the loop below repeats its branch so many times");

// The generator goes on from call to call, or the predictor would learn its bits.
void run_branches(bool random, size_t iterations) {
    static uint64_t state = 1;
    const uint64_t mask = random ? UINT64_MAX : 0, odd = 6364136223846793005U;
    uint64_t bits;
    __asm__ volatile(LOOP(NEXT_BITS REPEAT(32, BRANCH))
                     : [iterations] "+&r"(iterations), [state] "+&r"(state), [bits] "=&r"(bits)
                     : [mask] "r"(mask), [odd] "r"(odd)
                     : "cc");
}

// One load makes every step. Were the loop unrolled, each of its loads would always have the same
// address in a small ring, and Apple's cores from the M2 on would predict that.
const struct link *run_chase(const struct link *from, size_t iterations) {
    iterations *= CHASE_LOADS;
    __asm__ volatile(LOOP(STEP("at"))
                     : [iterations] "+r"(iterations), [at] "+r"(from)
                     :
                     : "cc", "memory");
    return from;
}

// Each result in flight holds a register, and a core has fewer registers of any one kind than its
// window has entries. So the mixed filler spreads over integer registers, vector registers and
// stores.
#define TWELVE_FILLERS                                                              \
    INTEGER VECTOR("0") INTEGER VECTOR("1") INTEGER VECTOR("2") INTEGER VECTOR("3") \
        INTEGER VECTOR("0") STORE VECTOR("2")

// Jumping into a long run of fillers, `bytes` before its end, runs any number of them.
_Static_assert(MOST_FILLERS == 960, "each run of fillers below is that long");
#define SPACED(run)                                                                    \
    __asm__ volatile(                                                                  \
        LOOP(STEP("a") SKIP_TO("2f") run "2:\n" STEP("b") SKIP_TO("3f") run "3:\n")    \
        : [iterations] "+&r"(iterations), [a] "+&r"(cursors[0]), [b] "+&r"(cursors[1]) \
        : [data] DATA(data), [bytes] "r"(4 * fillers)                                  \
        : FILLER_CLOBBERS)

void run_spaced_loads(const struct link *cursors[2], enum filler filler, size_t fillers,
                      size_t iterations) {
    switch (filler) {
    case FILLER_NOPS: SPACED(REPEAT(960, NOP)); break;
    case FILLER_MIXED: SPACED(REPEAT(80, TWELVE_FILLERS)); break;
    }
}
