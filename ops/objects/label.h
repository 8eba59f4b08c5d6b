/* label joins runs, the stretches of non-zero pixels in a row, rather than pixels. On either device:
 *
 *   1. Each row becomes bits, 32 to a word, and a scan of the runs that start in each word numbers all runs.
 *   2. Runs that touch across two rows are joined into a tree, whose root is its first run.
 *   3. The roots are compacted: a root's place among them is its label, so labels come in raster order.
 *   4. Each pixel gets the label of its run's root. */
#pragma once

#include "ops/core/samples.h"
#include "ops/engine/op.h"

typedef enum { CONNECTS_CORNERS, CONNECTS_SIDES } Connectivity;

typedef struct {
    Connectivity connectivity;
} LabelParams;

extern const Op label_op;
/* --connectivity, for LabelParams. */
extern const Option label_options[];

enum { WORD_PIXELS = 32 };

/* 32 pixels of one row. The lowest bit is the leftmost. */
typedef struct __attribute__((aligned(16))) {
    uint32_t pixels; /* those that are not zero */
    uint32_t starts; /* those that start a run */
    uint32_t reach;  /* the places above or below which a run that starts there touches one of these */
    int32_t runs_before;
} RunWord;

SHARED_FN int count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    return __builtin_popcount(bits);
#endif
}

SHARED_FN int64_t words_in_row(const Shape *shape) {
    return ceil_div(shape->width, WORD_PIXELS);
}

/* A checkerboard has as many. */
SHARED_FN int64_t most_runs(const Shape *shape) {
    return ceil_div(shape->width, 2) * shape->height;
}

/* Alpha does not count, or every pixel of an opaque mask would. */
SHARED_FN bool is_foreground(const void *pixels, int64_t index, const Shape *shape, SampleType type) {
    bool found = false;
    for (int c = 0; c < shape->channels - has_alpha(shape); c++)
        found |= is_nonzero(sample_bits(pixels, index * shape->channels + c, type), type);
    return found;
}

/* Four bits, one for each byte that is not zero. */
SHARED_FN uint32_t nonzero_bytes(uint32_t bytes) {
    uint32_t tops = (((bytes & 0x7f7f7f7f) + 0x7f7f7f7f) | bytes) & 0x80808080;
    return tops * 0x00204081 >> 28;
}

/* `follows_run` is true if the pixel on the word's left is not zero. */
SHARED_FN RunWord run_word(uint32_t pixels, bool follows_run, LabelParams params) {
    uint32_t on_left = pixels << 1 | follows_run;
    RunWord word = {pixels, pixels & ~on_left,
                    params.connectivity == CONNECTS_SIDES ? pixels : pixels | on_left, 0};
    return word;
}

/* The last run that starts at or before a pixel, which is given as a word with that one bit. */
SHARED_FN int32_t run_at(RunWord word, uint32_t pixel) {
    return word.runs_before + count_bits(word.starts & (pixel | (pixel - 1))) - 1;
}

/* One bit for each pair of runs that touch, where the later of them starts. run_at() finds both from it. */
SHARED_FN uint32_t contacts_between(RunWord above, RunWord below) {
    return (above.starts & below.reach) | (below.starts & above.reach);
}
