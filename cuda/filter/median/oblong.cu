// The median of a rectangle. A thread makes one sample, and reads its window from the cache once for each bit.
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/filter/median/oblong.h"
}

constexpr int OBLONG_THREADS = 256;

template <class T>
__global__ void __launch_bounds__(OBLONG_THREADS)
    median_oblong(Shape shape, Size window, const T *in, RowRange in_rows, T *out, RowRange out_rows) {
    int64_t index = thread_index(), count = row_samples(&shape);
    if (index >= row_count(out_rows) * count) return;
    int64_t top = out_rows.first + index / count - window.height / 2;
    int64_t left = index % count / shape.channels - window.width / 2;
    in += index % shape.channels;
    uint32_t median = 0;
    for (uint32_t bit = highest_sample_bit(&shape); bit > 0; bit /= 2) {
        int below = 0;
        for (int64_t y = top; y < top + window.height; y++) {
            const T *row = in + (clamp64(y, 0, shape.height - 1) - in_rows.first) * count;
            for (int64_t x = left; x < left + window.width; x++)
                below += row[clamp64(x, 0, shape.width - 1) * shape.channels] < (median | bit);
        }
        if (below <= window.width * window.height / 2) median |= bit;
    }
    out[index] = T(median);
}

template <class T>
static Status launch_for_samples(const Band *band, Error *error) {
    const Shape &shape = band->stage->in;
    Grid grid = {ceil_div(row_count(band->out_rows) * row_samples(&shape), OBLONG_THREADS), OBLONG_THREADS};
    return launch(median_oblong<T>, grid, stream_of(band), error, shape,
                  *static_cast<const Size *>(band->stage->params), reinterpret_cast<const T *>(band->in),
                  band->in_rows, reinterpret_cast<T *>(band->out), band->out_rows);
}

static Status launch_oblong_median(const Band *band, Error *error) {
    return band->stage->in.type == SAMPLE_U8 ? launch_for_samples<uint8_t>(band, error)
                                             : launch_for_samples<uint16_t>(band, error);
}

LAUNCHER(oblong_median_op, launch_oblong_median);
