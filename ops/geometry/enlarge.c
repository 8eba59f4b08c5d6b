#include "ops/geometry/enlarge.h"

#include <string.h>

#include "ops/core/color.h"
#include "ops/core/shuffle.h"

static const char *const methods[] = {MOVE_METHOD_NAMES, NULL};

static const Option options[] = {
    {.value = "N|NxM",
     .parse = parse_factors,
     .offset = offsetof(EnlargeParams, factors),
     .help = "repeat each pixel N times across, and N or M times down"},
    METHOD_OPTION(EnlargeParams, methods, MOVE_METHODS_HELP),
    {0},
};

static Status plan(Stage *stage, Error *error) {
    Size factors = ((const EnlargeParams *)stage->params)->factors;
    stage->out.width *= factors.width;
    stage->out.height *= factors.height;
    stage->rescales = true;
    stage->is_identity = factors.width == 1 && factors.height == 1;
    return STATUS_OK;
}

static RowRange needs(const Stage *stage, RowRange out) {
    int64_t down = ((const EnlargeParams *)stage->params)->factors.height;
    return (RowRange){out.first / down, ceil_div(out.end, down)};
}

static void widen_row(const uint8_t *in, uint8_t *out, int64_t width, int pixel, int64_t across) {
    for (int64_t x = 0; x < width; x++) {
        Pixel value;
        memcpy(&value, in + x * pixel, (size_t)pixel);
        fill_pixels(out + x * across * pixel, across, &value, pixel);
    }
}

static Status enlarge_rows(const Band *band, const Shuffler *shuffler) {
    const Shape *shape = &band->stage->in;
    Size factors = ((const EnlargeParams *)band->stage->params)->factors;
    int pixel = pixel_bytes(shape);
    int64_t run = factors.width * pixel, size = run * shape->width;

    int pixels_a_step = shuffler ? (int)(shuffler->width / run) : 0;
    Shuffle shuffle = {.in_step = pixels_a_step * pixel, .out_step = (int)(pixels_a_step * run)};
    for (int i = 0; i < shuffle.out_step; i++)
        shuffle.source[i] = (uint8_t)(i / run * pixel + i % pixel);

    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        const uint8_t *in = band_in_row(band, y / factors.height);
        uint8_t *out = band_out_row(band, y);
        if (y > band->out_rows.first && y % factors.height != 0)
            memcpy(out, out - size, (size_t)size);
        else if (pixels_a_step > 0)
            shuffler->run(&shuffle, in, out, size);
        else
            widen_row(in, out, shape->width, pixel, factors.width);
    }
    return STATUS_OK;
}

static Status enlarge_plain(const Band *band, Error *error) {
    return enlarge_rows(band, NULL);
}

#if HAVE_X86_SIMD
static Status enlarge_avx2(const Band *band, Error *error) {
    return enlarge_rows(band, &shuffler_avx2);
}

static Status enlarge_avx512(const Band *band, Error *error) {
    return enlarge_rows(band, &shuffler_avx512);
}
#endif

const Op enlarge_op = {
    .name = "enlarge",
    .summary = "Enlarge by repeating pixels",
    .examples = "gpuimg enlarge 3 in.pgm out.pgm\n"
                "gpuimg enlarge 2x1 in.ppm wide.ppm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(EnlargeParams),
    .plan = plan,
    .needs = needs,
    .cpu = SIMD_TABLE(enlarge),
};
