// The workload is the data that variants work on: a `struct lab_data` and its three arrays.
//
// The lab's shape says how large each array is at size n. `a` and `b` get random bits, which the
// lab's fill may rewrite, and are then made read-only, so that no variant can change what the next
// one reads. Writing them also makes the system map their pages now, and not during a timed call.
//
// The bits come from one number, the draw. The same size and seed always give the same first draw,
// so every run measures the same input. workload_redraw puts another in the same place.
//
//     const struct lab_data *data = workload_create(&job);
//     workload_clear(data);
//     ... call variants ...
//     workload_destroy(data);
//
#include "harness/data/workload.h"

#include "base/machine.h"
#include "harness/data/pages.h"
#include "harness/request/hooks.h"
#include "harness/run/board.h"

#include <sys/mman.h>

double workload_elements(size_t n) {
    return lab.shape((double)n).elements;
}

double workload_bytes(size_t n) {
    const struct lab_shape shape = lab.shape((double)n);
    return shape.a + shape.b + shape.out;
}

double workload_touched(size_t n) {
    const double touched = lab.shape((double)n).touched;
    return touched > 0 ? touched : workload_bytes(n);
}

// The margin is for page tables, the harness itself and other programs' growth.
double workload_room(void) {
    return fmax(0.85 * memory_available() - 0x1p24, 0);
}

size_t workload_largest_size(void) {
    const double room = workload_room();
    size_t n = 0;
    for (size_t step = (size_t)MOST_ELEMENTS; step > 0; step /= 2)
        if (workload_bytes(n + step) <= room && workload_elements(n + step) <= MOST_ELEMENTS)
            n += step;
    return n;
}

static const uint64_t random_step = 0x9E3779B97F4A7C15;

// SplitMix64: a counter, whose bits are then well mixed.
uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += random_step;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

size_t lab_random(uint64_t *state, size_t bound) {
    return (size_t)(__extension__(unsigned __int128) next_random(state) * bound >> 64);
}

static size_t out_length(const struct lab_data *data) {
    return pages_length(lab.shape((double)data->n).out, LAB_ANY_PAGES);
}

void workload_clear(const struct lab_data *data) {
    memset(data->out.bytes, 0, out_length(data));
}

void workload_unmap(const struct lab_data *data) {
    const size_t length = out_length(data);
    if (length > 0 && mmap(data->out.bytes, length, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        fail(STATUS_FAILED, "cannot map fresh pages: %s; give a smaller size", strerror(errno));
    // A huge page would take one fault where the lab counts hundreds.
    pages_advise(data->out.bytes, length, LAB_SMALL_PAGES);
}

// The rest of the last page is random too, so a read just past the end gives a wrong result.
static void randomise(union lab_array array, double bytes, uint64_t *state) {
    uint64_t own = *state; // A local stays in a register.
    for (size_t i = 0, count = pages_length(bytes, LAB_ANY_PAGES) / sizeof own; i < count; i++)
        array.u64[i] = next_random(&own);
    *state = own;
}

// The struct ends its page, so that it shares no cache set with the starts of small arrays.
static unsigned char *page_of(const struct lab_data *data) {
    return (unsigned char *)(data + 1) - lab_page_bytes();
}

static void protect_inputs(const struct lab_data *data, struct lab_shape shape, int access) {
    mprotect(page_of(data), lab_page_bytes(), access);
    mprotect(data->a.bytes, pages_length(shape.a, lab.a_pages), access);
    mprotect(data->b.bytes, pages_length(shape.b, lab.b_pages), access);
}

static void draw_inputs(struct lab_data *data, uint64_t round, bool small) {
    const struct lab_shape shape = lab.shape((double)data->n);
    protect_inputs(data, shape, PROT_READ | PROT_WRITE);
    data->draw = data->n + data->seed + (round << 40);
    // 512 numbers on, so that a fill that starts lab_random at the draw does not repeat a's bits.
    uint64_t state = data->draw + 512 * random_step;
    lab_code_begins(IN_FILL, data->n);
    if (!hooks_input(data, small))
        randomise(data->a, shape.a, &state);
    randomise(data->b, shape.b, &state);
    if (lab.fill)
        lab.fill(data);
    lab_code_ends();
    protect_inputs(data, shape, PROT_READ);
}

static const struct lab_data *create(const struct job *job, size_t n, bool small) {
    const struct lab_shape shape = lab.shape((double)n);
    unsigned char *const page = pages_map(sizeof(struct lab_data), LAB_ANY_PAGES);
    struct lab_data *const data = (struct lab_data *)&page[lab_page_bytes()] - 1;
    *data = (struct lab_data){.n = n, .parameter = job->parameter, .seed = job->seed};
    data->out.bytes = pages_map(shape.out, lab.out_pages);
    data->a.bytes = pages_map(shape.a, lab.a_pages);
    data->b.bytes = pages_map(shape.b, lab.b_pages);
    draw_inputs(data, 0, small);
    return data;
}

const struct lab_data *workload_create(const struct job *job) {
    return create(job, job->n, false);
}

const struct lab_data *workload_create_small(const struct job *job, size_t n) {
    return create(job, n, true);
}

void workload_redraw(const struct lab_data *data, uint64_t round) {
    draw_inputs((struct lab_data *)data, round, false);
}

double workload_huge_share(const struct lab_data *data) {
    return fmin(fmin(lab.a_pages == LAB_HUGE_PAGES ? huge_share(data->a.bytes) : NAN,
                     lab.b_pages == LAB_HUGE_PAGES ? huge_share(data->b.bytes) : NAN),
                lab.out_pages == LAB_HUGE_PAGES ? huge_share(data->out.bytes) : NAN);
}

void workload_destroy(const struct lab_data *data) {
    const struct lab_shape shape = lab.shape((double)data->n);
    pages_unmap(data->a.bytes, shape.a, lab.a_pages);
    pages_unmap(data->b.bytes, shape.b, lab.b_pages);
    pages_unmap(data->out.bytes, shape.out, lab.out_pages);
    pages_unmap(page_of(data), sizeof *data, LAB_ANY_PAGES);
}
