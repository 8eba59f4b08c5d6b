#include "ops/geometry/reflect.h"

#include <string.h>

#include "ops/core/shuffle.h"

static const char *const methods[] = {MOVE_METHOD_NAMES, "shared", NULL};

static const Option options[] = {
    {"top-bottom", 'h', .offset = offsetof(ReflectParams, top_bottom),
     .help = "across the horizontal axis: the top row becomes the bottom row"},
    {"left-right", 'v', .offset = offsetof(ReflectParams, left_right),
     .help = "across the vertical axis: the left column becomes the right column"},
    METHOD_OPTION(ReflectParams, methods,
                  MOVE_METHODS_HELP "\nshared       coalesced, and reversed in shared memory"),
    {0},
};

static Status check(const void *params, Error *error) {
    const ReflectParams *axes = params;
    if (axes->top_bottom || axes->left_right) return STATUS_OK;
    return FAIL_USAGE(error, "say which way: -h swaps top and bottom, -v swaps left and right");
}

static RowRange needs(const Stage *stage, RowRange out) {
    const ReflectParams *axes = stage->params;
    return axes->top_bottom ? (RowRange){stage->in.height - out.end, stage->in.height - out.first} : out;
}

static const uint8_t *source_row(const Band *band, int64_t y) {
    const ReflectParams *axes = band->stage->params;
    return band_in_row(band, axes->top_bottom ? band->stage->in.height - 1 - y : y);
}

static Status reflect_plain(const Band *band, Error *error) {
    const ReflectParams *axes = band->stage->params;
    int64_t size = row_bytes(&band->stage->in);
    int pixel = pixel_bytes(&band->stage->in);
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        const uint8_t *in = source_row(band, y);
        uint8_t *out = band_out_row(band, y);
        if (!axes->left_right) {
            memcpy(out, in, (size_t)size);
            continue;
        }
        for (int64_t at = 0; at < size; at += pixel)
            for (int b = 0; b < pixel; b++)
                out[at + b] = in[size - pixel - at + b];
    }
    return STATUS_OK;
}

#if HAVE_X86_SIMD
static Status reflect_shuffled(const Band *band, const Shuffler *shuffler, Error *error) {
    const ReflectParams *axes = band->stage->params;
    if (!axes->left_right) return reflect_plain(band, error);
    int64_t size = row_bytes(&band->stage->in);
    int pixel = pixel_bytes(&band->stage->in), step = shuffler->width / pixel * pixel;
    Shuffle shuffle = {.in_step = -step, .out_step = step};
    for (int i = 0; i < step; i++)
        shuffle.source[i] = (uint8_t)(step - pixel - i / pixel * pixel + i % pixel);
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++)
        shuffler->run(&shuffle, source_row(band, y) + size - step, band_out_row(band, y), size);
    return STATUS_OK;
}

static Status reflect_avx2(const Band *band, Error *error) {
    return reflect_shuffled(band, &shuffler_avx2, error);
}

static Status reflect_avx512(const Band *band, Error *error) {
    return reflect_shuffled(band, &shuffler_avx512, error);
}
#endif

const Op reflect_op = {
    .name = "reflect",
    .summary = "Mirror: -h swaps top and bottom, -v swaps left and right",
    .details = "The letter names the axis, not the movement. Both together turn by 180 degrees.",
    .examples = "gpuimg reflect -h in.pgm out.pgm\n"
                "gpuimg reflect --left-right < in.ppm > out.ppm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .moves_pixels = true,
    .options = options,
    .params_size = sizeof(ReflectParams),
    .check = check,
    .needs = needs,
    .cpu = SIMD_TABLE(reflect),
};
