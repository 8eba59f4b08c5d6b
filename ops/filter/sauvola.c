/* The sums of each column run down the band. The sum of a window of them runs along each row. */
#include "ops/filter/sauvola.h"

#include <string.h>

/* A row is judged in pieces of this many pixels, so that the totals stay in the nearest cache. */
enum { PIECE = 512 };

static Status plan(Stage *stage, Error *error) {
    SauvolaParams *params = stage->params;
    int64_t count = params->window * params->window, maxval = stage->in.maxval;
    double k = params->k, slope = 2 * k / (double)maxval;
    params->is_packed =
        count * maxval >> PACKED_SUM_BITS == 0 && count * maxval * maxval >> (64 - PACKED_SUM_BITS) == 0;
    params->maxval = stage->in.maxval;
    params->per_sample = (float)(1 / (double)count);
    params->mean_weight = (float)(1 - k);
    params->variance_weight = (float)(slope * fabs(slope));
    params->mean_doubt = SAUVOLA_DOUBT * (float)((1 - k) * (1 - k) + 4 * k * k);
    return STATUS_OK;
}

static RowRange needs(const Stage *stage, RowRange out) {
    int64_t radius = ((const SauvolaParams *)stage->params)->window / 2;
    return rows_around(&stage->in, out, radius);
}

/* One number for each sample. When packed, `sums` holds both. */
typedef struct {
    uint64_t *sums, *squares;
} Moments;

ALWAYS_INLINE const uint8_t *mirrored_row(const Band *band, int64_t y) {
    return band_in_row(band, mirrored(y, band->stage->in.height));
}

ALWAYS_INLINE void add_row(Moments columns, const uint8_t *row, uint32_t times, int64_t count, bool wide,
                           bool packed) {
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++) {
        uint32_t value = get_sample(row, i, wide);
        uint64_t sum = (uint64_t)value * times, squares = sum * value;
        columns.sums[i] += packed ? sum + (squares << PACKED_SUM_BITS) : sum;
        if (!packed) columns.squares[i] += squares;
    }
}

ALWAYS_INLINE void swap_rows(Moments columns, const uint8_t *entering, const uint8_t *leaving, int64_t count,
                             bool wide, bool packed) {
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++) {
        uint32_t enters = get_sample(entering, i, wide), leaves = get_sample(leaving, i, wide);
        columns.sums[i] += packed ? packed_change(enters, leaves) : (uint64_t)enters - leaves;
        if (!packed) columns.squares[i] += (uint64_t)(enters * enters) - (uint64_t)(leaves * leaves);
    }
}

/* Fills the columns beyond each end of the row, and leaves in `total` the window of the pixel before the row.
 */
ALWAYS_INLINE void start_row(uint64_t *columns, uint64_t *total, int64_t width, int64_t radius, int channels) {
    for (int64_t x = 1; x <= radius + 1; x++) {
        int64_t left = mirrored(-x, width), right = width - 1 - left;
        for (int c = 0; c < channels; c++) {
            columns[-x * channels + c] = columns[left * channels + c];
            columns[(width - 1 + x) * channels + c] = columns[right * channels + c];
        }
    }
    for (int c = 0; c < channels; c++) {
        uint64_t sum = 0;
        for (int64_t x = -radius - 1; x < radius; x++)
            sum += columns[x * channels + c];
        total[c] = sum;
    }
}

ALWAYS_INLINE void slide_pixels(const uint64_t *columns, uint64_t *total, uint64_t *restrict windows,
                                int64_t count, int64_t radius, int channels) {
    const uint64_t *entering = columns + radius * channels, *leaving = columns - (radius + 1) * channels;
    uint64_t running[MAX_CHANNELS];
    memcpy(running, total, sizeof running);
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; i += channels)
        for (int c = 0; c < channels; c++)
            windows[i + c] = running[c] += entering[i + c] - leaving[i + c];
    memcpy(total, running, sizeof running);
}

/* A constant channel count keeps the totals in registers. */
static void slide(const uint64_t *columns, uint64_t *total, uint64_t *windows, int64_t count, int64_t radius,
                  int channels) {
    if (channels == 1)
        slide_pixels(columns, total, windows, count, radius, 1);
    else if (channels == 2)
        slide_pixels(columns, total, windows, count, radius, 2);
    else if (channels == 3)
        slide_pixels(columns, total, windows, count, radius, 3);
    else
        slide_pixels(columns, total, windows, count, radius, 4);
}

ALWAYS_INLINE uint64_t sum_at(Moments windows, int64_t i, bool packed) {
    return packed ? packed_sum(windows.sums[i]) : windows.sums[i];
}

ALWAYS_INLINE uint64_t squares_at(Moments windows, int64_t i, bool packed) {
    return packed ? windows.sums[i] >> PACKED_SUM_BITS : windows.squares[i];
}

ALWAYS_INLINE void judge(SauvolaParams params, Moments windows, const uint8_t *in, uint8_t *out, int64_t count,
                         bool wide, bool packed) {
    uint8_t doubts[PIECE * MAX_CHANNELS];
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++) {
        SauvolaGuess guess = sauvola_guess(&params, get_sample(in, i, wide), sum_at(windows, i, packed),
                                           squares_at(windows, i, packed));
        put_sample(out, i, wide, guess.is_white ? params.maxval : 0);
        doubts[i] = guess.is_doubtful;
    }
    for (const uint8_t *at = doubts; (at = memchr(at, true, (size_t)(doubts + count - at))); at++) {
        int64_t i = at - doubts;
        bool is_white = sauvola_is_white(&params, get_sample(in, i, wide), sum_at(windows, i, packed),
                                         squares_at(windows, i, packed));
        put_sample(out, i, wide, is_white ? params.maxval : 0);
    }
}

ALWAYS_INLINE void threshold_row(const Band *band, int64_t y, Moments columns, Moments windows, bool wide,
                                 bool packed) {
    const Shape *shape = &band->stage->in;
    const SauvolaParams *params = band->stage->params;
    int channels = shape->channels;
    int64_t radius = params->window / 2, samples = row_samples(shape), size = wide ? 2 : 1;
    const uint8_t *in = band_in_row(band, y);
    uint8_t *out = band_out_row(band, y);
    uint64_t sum[MAX_CHANNELS] = {0}, squares[MAX_CHANNELS] = {0};
    start_row(columns.sums, sum, shape->width, radius, channels);
    if (!packed) start_row(columns.squares, squares, shape->width, radius, channels);
    for (int64_t at = 0; at < samples; at += PIECE * channels) {
        int64_t count = min64(PIECE * channels, samples - at);
        slide(columns.sums + at, sum, windows.sums, count, radius, channels);
        if (!packed) slide(columns.squares + at, squares, windows.squares, count, radius, channels);
        judge(*params, windows, in + at * size, out + at * size, count, wide, packed);
    }
    if (has_alpha(shape))
        for (int64_t i = channels - 1; i < samples; i += channels)
            put_sample(out, i, wide, get_sample(in, i, wide));
}

ALWAYS_INLINE Status threshold_rows(const Band *band, Error *error, bool wide, bool packed) {
    const Shape *shape = &band->stage->in;
    int64_t window = ((const SauvolaParams *)band->stage->params)->window, radius = window / 2;
    int64_t samples = row_samples(shape), margin = round_up((radius + 1) * shape->channels, 8);
    int64_t plane = round_up(samples, 8) + 2 * margin,
            size = (packed ? 1 : 2) * plane * (int64_t)sizeof(uint64_t);
    TRY(buffer_reserve(band->scratch, size, error));
    uint64_t *sums = (uint64_t *)memset(band->scratch->data, 0, (size_t)size) + margin;
    Moments columns = {sums, packed ? NULL : sums + plane};
    _Alignas(64) uint64_t pieces[2][PIECE * MAX_CHANNELS] = {{0}};

    int64_t first = band->out_rows.first, period = mirror_period(shape->height);
    for (int64_t i = 0; i < min64(window, period); i++)
        add_row(columns, mirrored_row(band, first - radius + i), (uint32_t)ceil_div(window - i, period),
                samples, wide, packed);
    for (int64_t y = first; y < band->out_rows.end; y++) {
        if (y > first)
            swap_rows(columns, mirrored_row(band, y + radius), mirrored_row(band, y - radius - 1), samples,
                      wide, packed);
        threshold_row(band, y, columns, (Moments){pieces[0], pieces[1]}, wide, packed);
    }
    return STATUS_OK;
}

ALWAYS_INLINE Status sauvola(const Band *band, Error *error) {
    bool packed = ((const SauvolaParams *)band->stage->params)->is_packed;
    return band->stage->in.type == SAMPLE_U16 ? WITH_CONSTANT(packed, threshold_rows, band, error, true)
                                              : WITH_CONSTANT(packed, threshold_rows, band, error, false);
}
SIMD_CLONES(sauvola)

static double cpu_cost(const Stage *stage) {
    return 1.4;
}

const Op sauvola_op = {
    .name = "sauvola",
    .kind = OP_ROWS,
    .params_size = sizeof(SauvolaParams),
    .plan = plan,
    .needs = needs,
    .cpu = SIMD_TABLE(sauvola),
    .cpu_cost = cpu_cost,
};
