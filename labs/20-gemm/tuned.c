// `packed`, without its waits: what comes next is fetched early, the edges get kernels of their own
// size, and a b that is small enough is not copied at all.
#include "micro.h"

// Rows that are a multiple of 4 KiB apart share a set of L1, as in lab 11. With narrow vectors a
// strip is read so often that it pays to move them apart.
static inline void move_rows_apart(struct block *block) {
    static _Alignas(64) float copy[ROWS][MOST_DEPTH + LINE];
    if (COLUMNS / LINE > 1 || block->a_stride % 1024 != 0 || block->depth % LANES != 0)
        return;
    for (size_t k = 0; k < block->depth; k += LANES)
        EACH_OF (i, ROWS)
            store(&copy[i][k], load(&block->a[i * block->a_stride + k]));
    block->a = copy[0];
    block->a_stride = MOST_DEPTH + LINE;
}

// Each block fetches its share of the next strip.
INLINED void multiply_strip(struct block block, size_t width) {
    const size_t blocks = width / COLUMNS, sliver = COLUMNS * block.depth;
    struct ahead ahead = {&block.a[ROWS * block.a_stride], blocks > 0 ? block.depth / blocks : 0};
    move_rows_apart(&block);
    block.b_stride = COLUMNS; // As it was, but now the compiler knows.
    for (size_t left = blocks; left > 0; left--) {
        multiply(&block, ROWS, VECTORS, ROWS, ahead);
        block.b += sliver;
        block.c += COLUMNS;
        ahead.a += ahead.floats;
    }
    if (width % COLUMNS > 0)
        multiply_rest(block, ROWS, width % COLUMNS, sliver);
}

// All of a, by one whole sliver of b. A block of depth 64 takes under 1,000 cycles, so it is worth
// 3% to have its loop in this one, with no call between one block and the next.
__attribute__((noinline)) static void multiply_sliver(const struct block *first, size_t n) {
    struct block block = {first->a, first->b, first->c, n, first->b_stride, n, n};
    size_t rows = n;
    for (; rows >= ROWS && rows != 8; rows -= ROWS, block.a += ROWS * n, block.c += ROWS * n)
        multiply(&block, ROWS, VECTORS, 1, (struct ahead){0});
    for (; rows >= 4; rows -= 4, block.a += 4 * n, block.c += 4 * n)
        multiply(&block, 4, VECTORS, 1, (struct ahead){0});
    if (rows > 0)
        multiply_rest(block, rows, COLUMNS, 0);
}

// Everything stays in L2, so nothing needs fetching. If b's rows are not whole vectors, most loads
// from it cross a line (lab 17). That is cheaper than a copy only while a sliver stays in L1, so
// each sliver then meets all of a before the next.
static void multiply_small(const struct lab_data *data) {
    const size_t n = data->n, over = n % LANES, width = over <= THIN ? n - over : n;
    const bool fits = n * COLUMNS <= floats_in_l1() / 3 * 2;
    const enum layout layout = over == 0 || (width < n && fits) ? IN_PLACE : PACKED;
    const size_t sliver = layout == PACKED ? COLUMNS * n : COLUMNS, step = over ? COLUMNS : n;
    struct block block = tile_start(data, (struct tile){0, 0, n, width}, layout);
    for (size_t j = 0; j < width; j += step, block.b += sliver, block.c += COLUMNS) {
        if (least(step, width - j) == COLUMNS)
            multiply_sliver(&block, n);
        else
            multiply_rest(block, n, least(step, width - j), sliver);
    }
    if (width < n)
        multiply_thin(data);
}

uint64_t tuned(const struct lab_data *data) {
    const size_t n = data->n;
    // The wider a block, the larger the b that it can read in place.
    if (n >= LANES && n <= MOST_SMALL && n * n <= floats_in_tile() / 8 * VECTORS) {
        multiply_small(data);
        return 0;
    }
    EACH_TILE (tile, n) {
        struct block block = tile_start(data, tile, PACKED);
        size_t rows = n;
        for (; rows >= 2 * (size_t)ROWS; rows -= ROWS, block.a += ROWS * n, block.c += ROWS * n)
            multiply_strip(block, tile.width);
        multiply_rest(block, rows, tile.width, COLUMNS * tile.depth);
    }
    return 0;
}
