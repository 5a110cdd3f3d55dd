// A cure for every version, so that it passes for every student. A student writes one of these.
#include "../../labs/29-mystery/mystery.h"

#include <unistd.h>

#define CURE(kernel) static uint64_t cure_##kernel(const struct lab_data *data)

// ---- A dependence chain ----

// Four steps are x * M^4 and a sum that does not wait for x. By the same algebra L can come last.
CURE(fold) {
    const uint32_t *const a = data->a.u32;
    const uint64_t M = K * L;
    uint64_t x = 0;
    size_t i = 0;
    for (; i + 4 <= data->n; i += 4) {
        uint64_t four = clamp(a[i]) * (M * M * M) + clamp(a[i + 1]) * (M * M) +
                        clamp(a[i + 2]) * M + clamp(a[i + 3]);
        LAB_KEEP(four);
        x = x * (M * M * M * M) + four;
    }
    for (; i < data->n; i++)
        x = x * M + clamp(a[i]);
    return x * L;
}

// Records do not depend on each other, so WAYS of them go side by side. This serves five kernels.
enum { WAYS = 8 };
typedef uint64_t first_state(const struct lab_data *data, uint32_t word);
typedef uint64_t next_state(const struct lab_data *data, uint64_t x, uint32_t word, uint64_t *sum);

// Returns what `step` added up, and the records' last states if `add_last`.
__attribute__((always_inline)) static inline uint64_t
side_by_side(const struct lab_data *data, first_state *start, next_state *step, bool add_last) {
    const uint32_t *const a = data->a.u32;
    uint64_t sum = 0, x[WAYS];
    size_t first = 0;
    for (; first + (size_t)WAYS * RECORD <= data->n; first += (size_t)WAYS * RECORD) {
#pragma GCC unroll 8
        for (size_t way = 0; way < WAYS; way++)
            x[way] = start(data, a[first + way * RECORD]);
        for (size_t i = first; i < first + RECORD; i++) {
#pragma GCC unroll 8
            for (size_t way = 0; way < WAYS; way++)
                x[way] = step(data, x[way], a[i + way * RECORD], &sum);
        }
#pragma GCC unroll 8
        for (size_t way = 0; way < WAYS; way++)
            sum += add_last ? x[way] : 0;
    }
    for (; first < data->n; first += RECORD) {
        uint64_t alone = start(data, a[first]);
        for (size_t i = first; i < end_of(first, RECORD, data->n); i++)
            alone = step(data, alone, a[i], &sum);
        sum += add_last ? alone : 0;
    }
    return sum;
}

// clang-format off
#define START(name) static inline uint64_t name(__attribute__((unused)) const struct lab_data *data, \
                                                __attribute__((unused)) uint32_t word)
#define STEP(name) static inline uint64_t name(__attribute__((unused)) const struct lab_data *data, \
                                               uint64_t x, uint32_t word,                           \
                                               __attribute__((unused)) uint64_t *sum)
// clang-format on

START(zero) {
    return 0;
}

STEP(spell_step) {
    return recode((uint32_t)x, codes_of(data)) + word;
}

CURE(spell) {
    return side_by_side(data, zero, spell_step, true);
}

STEP(stir_step) {
    x = (x + clamp(word)) * K;
    return (x ^ x >> 29) * L;
}

CURE(stir) {
    return side_by_side(data, zero, stir_step, true);
}

// ---- Misses of the TLB or the caches, one after another ----

// A whole lap's tolls can be added in the order of memory, and only once.
CURE(tour) {
    const size_t stops = stops_in(data->n), spacing = version.spacing;
    uint64_t lap = 0, sum = kernels[TOUR].control(data);
    if (stops == 0)
        return 0;
    for (size_t i = 0; i < stops; i++)
        lap += ((const union stop *)(data->b.bytes + i * spacing))->toll;
    const union stop *at = (const union stop *)data->b.bytes;
    for (size_t left = data->n % stops; left > 0; left--, at = at->next)
        sum += at->toll;
    return sum + data->n / stops * lap;
}

START(first_place) {
    return (uint64_t)((const unsigned char *)start_for(data, word) - data->b.bytes);
}

STEP(relay_step) {
    *sum += scale(word) ^ x;
    return ((const union stop *)(data->b.bytes + x))->onward;
}

CURE(relay) {
    return side_by_side(data, first_place, relay_step, false);
}

STEP(wander_step) {
    const union stop *const at = (const union stop *)(data->b.bytes + x);
    return (uint64_t)((const unsigned char *)at->ways[recode(word, codes_of(data)) & 1] -
                      data->b.bytes);
}

CURE(wander) {
    return side_by_side(data, first_place, wander_step, true);
}

// ---- Mispredicted branches ----

// A mask in place of the branch.
CURE(tally) {
    const uint32_t *const a = data->a.u32;
    uint64_t high = 0, all = 0;
    for (size_t i = 0; i < data->n; i++) {
        const uint32_t word = clamp(a[i]);
        uint32_t mask = 0 - (a[i] >> 31);
        LAB_KEEP(mask);
        high += word & mask;
        all += word;
    }
    return high * K + (all - high);
}

// Every word is stored, and the next one writes over it unless it is kept.
CURE(sift) {
    const uint32_t *const a = data->a.u32;
    uint64_t sum = 0;
    for (size_t first = 0; first < data->n; first += RECORD) {
        uint32_t kept[RECORD];
        size_t count = 0;
        for (size_t i = first, end = end_of(first, RECORD, data->n); i < end; i++) {
            const uint32_t word = scale(a[i]);
            kept[count] = word;
            count += word < UINT32_MAX / 20;
        }
        sum += count > 0 ? count * kept[count / 2] : 0;
    }
    return sum;
}

// One instruction counts the leading ones, as the leading zeros of the opposite.
CURE(streak) {
    const uint32_t *const a = data->a.u32, *const codes = codes_of(data);
    uint64_t sum = 0;
    for (size_t i = 0; i < data->n; i++)
        sum += recode(a[i], codes) * (uint64_t)__builtin_clzll(~((uint64_t)a[i] << 32));
    return sum;
}

// ---- Mispredicted indirect calls and jumps: let the data choose a number, and not code ----

CURE(apply) {
    static const uint64_t times[] = {3, 5, 1, 2}, plus[] = {1, 0, 7, 2};
    const uint32_t *const a = data->a.u32;
    uint64_t sum = 0;
    for (size_t i = 0; i < data->n; i++)
        sum += times[a[i] >> 30] * scale(a[i]) + plus[a[i] >> 30];
    return sum;
}

CURE(steer) {
    const uint64_t north = K * L, east = L, up = 1;
    const uint64_t times[] = {north, -north, east, -east, up, -up, north + east, -east - up};
    const uint32_t *const a = data->a.u32, *const codes = codes_of(data);
    uint64_t sum = 0;
    for (size_t i = 0; i < data->n; i++)
        sum += times[a[i] >> 29] * recode(a[i], codes);
    return sum;
}

// Every account keeps both a sum and an exclusive or, and its kind picks one at the end.
CURE(visit) {
    const uint32_t *const a = data->a.u32;
    uint64_t sums[8] = {0}, toggles[8] = {0}, sum = 0;
    for (size_t i = 0; i < data->n; i++) {
        const uint32_t amount = clamp(a[i]);
        sums[a[i] >> 29] += amount;
        toggles[a[i] >> 29] ^= amount;
    }
    for (size_t i = 0; i < 8; i++)
        sum = sum * K + (i % 3 == 0 ? sums[i] : i % 3 == 1 ? -sums[i] : toggles[i]);
    return sum;
}

// ---- The divider ----

// The base is 64, which the compiler could not know.
CURE(digits) {
    const uint32_t *const a = data->a.u32, *const codes = codes_of(data);
    uint64_t sum = 0;
    for (size_t i = 0; i < data->n; i++) {
        const uint32_t word = recode(a[i], codes);
        sum += (word & 63) + (word >> 6 & 63) + (word >> 12 & 63);
    }
    return sum;
}

// A division by a constant is a multiply. A remainder is the word less the quotient times the
// modulus, and that second multiply can be made once, on the quotients' sum.
CURE(residues) {
    const uint32_t *const a = data->a.u32;
    uint64_t words = 0, by_p = 0, by_q = 0, by_r = 0;
    for (size_t i = 0; i < data->n; i++) {
        const uint32_t word = clamp(a[i]);
        words += word;
        by_p += word / 251;
        by_q += word / 241;
        by_r += word / 239;
    }
    return 3 * words - 251 * by_p - 241 * by_q - 239 * by_r;
}

// The column passes the width by less than the width, so a subtraction wraps it.
CURE(weave) {
    const uint32_t *const a = data->a.u32, width = version.moduli[0];
    uint64_t sum = 0;
    uint32_t column = 0;
    for (size_t i = 0; i < data->n; i++) {
        column += 7;
        column -= column >= width ? width : 0;
        sum += scale(a[i]) ^ column;
    }
    return sum;
}

// ---- Entering the operating system ----

// One record serves every time, so its page is faulted in once.
CURE(stage) {
    const uint32_t *const a = data->a.u32, *const codes = codes_of(data);
    uint32_t record[RECORD];
    uint64_t sum = 0;
    for (size_t first = 0; first < data->n; first += RECORD) {
        const size_t count = end_of(first, RECORD, data->n) - first;
        for (size_t i = 0; i < count; i++)
            record[i] = recode(a[first + i], codes);
        for (size_t i = 0; i < count; i++)
            sum += record[i] ^ record[count - 1 - i];
    }
    return sum;
}

// The owner does not change, so it is asked for once.
CURE(stamp) {
    const uint64_t owner = (uint64_t)getuid() << 32 | getgid();
    const uint32_t *const a = data->a.u32;
    uint64_t sum = 0;
    for (size_t i = 0; i < data->n; i++)
        sum += clamp(a[i]) ^ owner;
    return sum;
}

// Each call reads 256 times as much.
CURE(load) {
    enum { MANY = 256 * GROUP };
    uint64_t sum = 0;
    for (size_t first = 0; first < data->n; first += MANY) {
        uint32_t words[MANY];
        const ssize_t bytes = pread(version.file, words, 4 * (end_of(first, MANY, data->n) - first),
                                    (off_t)(4 * first));
        for (ssize_t i = 0; i < bytes / 4; i++)
            sum += scale(words[i]);
    }
    return sum;
}

uint64_t yours(const struct lab_data *data) {
    static lab_function *const cures[LOOPS] = {
        cure_apply,  cure_digits, cure_fold,  cure_load,  cure_relay,  cure_residues,
        cure_sift,   cure_spell,  cure_stage, cure_stamp, cure_steer,  cure_stir,
        cure_streak, cure_tally,  cure_tour,  cure_visit, cure_wander, cure_weave};
    return cures[version.loop](data);
}
