/* The CPU's blur. A slab of rows is crossed from left to right, a panel at a time, so that the floats between
 * the two passes stay in cache. They are kept transposed, which lets both passes use one loop whose loads
 * are all aligned. */
#include "ops/filter/blur_band.h"

#include "ops/filter/blur.h"
#include "ops/filter/blur_cells.h"

/* Widths are in samples. A strip is a cache line of input; a block is whole cells of pixels of any size. */
enum { SLAB_ROWS = 128, STRIP = 64, BLOCK = 12 * CELL, PANEL = 4 * BLOCK };

typedef struct {
    const Band *band;
    const BlurParams *params;
    const CellLoops *loops;
    int channels;
    int64_t samples;     /* in a row */
    int64_t top, rows;   /* of the slab */
    Cell *strip;         /* the input as floats: STRIP / CELL columns of cells */
    int64_t strip_rows;  /* the length of each */
    Cell *lines;         /* the first pass's result: for each CELL rows, a line with a cell for each sample */
    int64_t line_cells;  /* the length of each */
    int64_t line_origin; /* the sample at which they start, which may lie before the row */
} Slab;

static void convolve(const Slab *slab, const Cell *in, Cell *out, int64_t step) {
    const float *weights = slab->band->table;
    for (int first = 0, taps = slab->params->taps; first < taps; first += CHUNK_TAPS)
        slab->loops->convolve(in + first * step, out, step, weights + first, chunk_taps(taps, first),
                              first > 0);
}

static Cell *line_at(const Slab *slab, int64_t row, int64_t sample) {
    return slab->lines + row / CELL * slab->line_cells + (sample - slab->line_origin);
}

ALWAYS_INLINE void load_strip(const Slab *slab, int64_t left, int group, bool wide) {
    const Band *band = slab->band;
    int64_t count = round_up(slab->rows, CELL) + slab->params->taps - 1;
    for (int64_t row = 0, y = slab->top - slab->params->radius; row < count; row++, y++) {
        const uint8_t *in =
            band_in_row(band, min64(max64(y, band->in_rows.first), band->in_rows.end - 1)) + (left << wide);
        /* The processor does not foresee a walk down a column. */
        __builtin_prefetch(in + (2 * STRIP << wide) - 1, 0, 2);
        float values[STRIP];
        for (int i = 0; i < STRIP; i += group)
            for (int k = 0; k < group; k++)
                values[i + k] = (float)get_sample(in, i + k, wide) *
                                (is_premultiplied(k, group) ? (float)get_sample(in, i + group - 1, wide) : 1);
        for (int i = 0; i < STRIP / CELL; i++)
            memcpy(&slab->strip[i * slab->strip_rows + row], values + i * CELL, sizeof(Cell));
    }
}

static void blur_strip_down(const Slab *slab, int64_t left) {
    for (int i = 0; i < STRIP / CELL && left + i * CELL < slab->samples; i++) {
        for (int64_t row = 0; row < slab->rows; row += CELL) {
            Cell sums[CELL];
            convolve(slab, slab->strip + i * slab->strip_rows + row, sums, 1);
            slab->loops->transpose(sums, line_at(slab, row, left + i * CELL), 1);
        }
    }
}

static void repeat_edges(const Slab *slab, int64_t row, int64_t end) {
    for (int64_t at = -1; at >= slab->line_origin; at--)
        *line_at(slab, row, at) = *line_at(slab, row, at + slab->channels);
    for (int64_t at = slab->samples; at < end; at++)
        *line_at(slab, row, at) = *line_at(slab, row, at - slab->channels);
}

ALWAYS_INLINE void store_samples(const Slab *slab, const float *restrict sums, int64_t y, int64_t left,
                                 int64_t count, int group, bool wide) {
    const uint8_t *restrict in = band_in_row(slab->band, y) + (left << wide);
    uint8_t *restrict out = band_out_row(slab->band, y) + (left << wide);
    uint32_t maxval = slab->band->stage->in.maxval;
    float amount = (float)slab->params->amount, threshold = slab->params->threshold_levels;
    __builtin_prefetch(out + (BLOCK << wide), 1, 2);
    if (amount == 0) {
        for (int64_t i = 0; i < count; i += group)
            for (int k = 0; k < group; k++)
                put_sample(out, i + k, wide, nearest_level(blurred_value(sums + i, k, group), maxval));
        return;
    }
    for (int64_t i = 0; i < count; i += group) {
        for (int k = 0; k < group; k++) {
            float value =
                sharpened_value(sums + i, k, group, (float)get_sample(in, i + k, wide), amount, threshold);
            put_sample(out, i + k, wide, nearest_level(value, maxval));
        }
    }
}

ALWAYS_INLINE void blur_block_along(const Slab *slab, int64_t row, int64_t left, int group, bool wide) {
    int64_t count = min64(BLOCK, slab->samples - left);
    int channels = slab->channels;
    const Cell *line = line_at(slab, row, left - slab->params->radius * channels);
    Cell sums[BLOCK], rows[BLOCK];
    for (int64_t at = 0; at < count; at += CELL * channels)
        for (int channel = 0; channel < channels; channel++)
            convolve(slab, line + at + channel, sums + at + channel, channels);
    for (int64_t at = 0; at < count; at += CELL)
        slab->loops->transpose(sums + at, rows + at / CELL, BLOCK / CELL);
    for (int64_t i = 0; i < min64(CELL, slab->rows - row); i++)
        store_samples(slab, (const float *)rows + i * BLOCK, slab->top + row + i, left, count, group, wide);
}

ALWAYS_INLINE void blur_slab(Slab *slab, int group, bool wide) {
    int64_t loaded = 0, overlap = (slab->params->taps - 1) * slab->channels;
    for (int64_t left = 0; left < slab->samples; left += PANEL) {
        int64_t width = min64(PANEL, slab->samples - left);
        slab->line_origin = left - slab->params->radius * slab->channels;
        int64_t end = slab->line_origin + round_up(width, CELL * slab->channels) + overlap;
        for (; loaded < min64(end, slab->samples); loaded += STRIP) {
            load_strip(slab, loaded, group, wide);
            blur_strip_down(slab, loaded);
        }
        for (int64_t row = 0; row < slab->rows; row += CELL) {
            repeat_edges(slab, row, end);
            for (int64_t at = left; at < left + width; at += BLOCK)
                blur_block_along(slab, row, at, group, wide);
            Cell *line = line_at(slab, row, slab->line_origin);
            if (left + width < slab->samples)
                memmove(line, line + PANEL, (size_t)(slab->line_cells - PANEL) * sizeof *line);
        }
    }
}

ALWAYS_INLINE Status blur_band(const Band *band, Isa isa, Error *error) {
    const Shape *shape = &band->stage->in;
    const BlurParams *params = band->stage->params;
    Slab slab = {.band = band,
                 .params = params,
                 .loops = &cell_loops[isa],
                 .channels = shape->channels,
                 .samples = row_samples(shape),
                 .strip_rows = SLAB_ROWS + params->taps,
                 .line_cells = PANEL + (params->taps - 1) * shape->channels + STRIP};
    int64_t strip_cells = STRIP / CELL * slab.strip_rows;
    int64_t cells = strip_cells + SLAB_ROWS / CELL * slab.line_cells;
    TRY(buffer_reserve(band->scratch, cells * (int64_t)sizeof(Cell), error));
    slab.strip = (Cell *)band->scratch->data;
    slab.lines = slab.strip + strip_cells;

    bool wide = shape->type == SAMPLE_U16;
    for (slab.top = band->out_rows.first; slab.top < band->out_rows.end; slab.top += SLAB_ROWS) {
        slab.rows = min64(SLAB_ROWS, band->out_rows.end - slab.top);
        if (!has_alpha(shape))
            WITH_CONSTANT(wide, blur_slab, &slab, 1);
        else if (shape->channels == 2)
            WITH_CONSTANT(wide, blur_slab, &slab, 2);
        else
            WITH_CONSTANT(wide, blur_slab, &slab, 4);
    }
    return STATUS_OK;
}

Status blur_band_plain(const Band *band, Error *error) {
    return blur_band(band, ISA_PLAIN, error);
}

#if HAVE_X86_SIMD
TARGET_AVX2 Status blur_band_avx2(const Band *band, Error *error) {
    return blur_band(band, ISA_AVX2, error);
}

TARGET_AVX512 Status blur_band_avx512(const Band *band, Error *error) {
    return blur_band(band, ISA_AVX512, error);
}
#endif
