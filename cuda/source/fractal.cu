// mandel at any place: a thread for each pixel. A warp takes a patch of 8 by 4, whose orbits stay alike for
// longer than those of 32 pixels in a row.
#include <string.h>

#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/source/fractal/escape.h"
#include "ops/source/fractal/shade.h"
}

constexpr int THREADS = 64, PATCH_WIDTH = 8, PATCH_HEIGHT = WARP / PATCH_WIDTH;

template <int PRECISION>
__global__ void __launch_bounds__(THREADS) render(Scene scene, const uint8_t *__restrict__ table, int64_t width,
                                                  RowRange rows, bool wants_counts, uint8_t *out) {
    int64_t patch = thread_index() / WARP, across = ceil_div(width, PATCH_WIDTH);
    int64_t column = patch % across * PATCH_WIDTH + threadIdx.x % PATCH_WIDTH;
    int64_t row = patch / across * PATCH_HEIGHT + threadIdx.x % WARP / PATCH_WIDTH,
            pixel = row * width + column;
    if (column >= width || row >= row_count(rows)) return;
    Light light = {};
    for (int i = 0; i < scene.samples * scene.samples; i++) {
        int64_t x = column * scene.samples + i % scene.samples,
                y = (rows.first + row) * scene.samples + i / scene.samples;
        Escape escape = escape_of_sample(&scene, table, x, y, Precision(PRECISION));
        if (wants_counts)
            reinterpret_cast<int32_t *>(out)[pixel] = escape.count;
        else
            add_light(&light, &scene, table, x, y, escape);
    }
    if (!wants_counts) store_light(&light, &scene, out + 3 * pixel);
}

static Status launch_fractal(const Band *band, Error *error) {
    const auto *scene = static_cast<const Scene *>(band->stage->params);
    const Shape &shape = band->stage->out;
    int64_t patches = ceil_div(shape.width, PATCH_WIDTH) * ceil_div(row_count(band->out_rows), PATCH_HEIGHT);
    return with_constant<PRECISION_FLOAT, PRECISION_DOUBLE, PRECISION_PERTURBATION, PRECISION_EXTENDED>(
        scene->precision, [&](auto precision) {
            return launch(render<precision>, {ceil_div(patches * WARP, THREADS), THREADS}, stream_of(band),
                          error, *scene, static_cast<const uint8_t *>(band->table), shape.width, band->out_rows,
                          shape.type == SAMPLE_I32, band->out);
        });
}

LAUNCHER(fractal_op, launch_fractal);
