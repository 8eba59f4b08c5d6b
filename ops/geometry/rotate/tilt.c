#include "ops/geometry/rotate/tilt.h"

#include <math.h>

#include "ops/geometry/rotate/tilt_band.h"

static const int64_t WHOLE_PIXEL = 1 << PLACE_BITS;

static void fill_weights(CubicWeights *table) {
    enum { TOTAL = 1 << WEIGHT_BITS / 2 };
    for (int phase = 0; phase < PHASES; phase++) {
        int16_t *weights = table[phase].at;
        int rest = TOTAL;
        for (int tap = 0; tap < PATCH_SIDE; tap++) {
            weights[tap] =
                (int16_t)lround(TOTAL * filter_response(FILTER_BICUBIC, tap - 1 - (double)phase / PHASES));
            rest -= weights[tap];
        }
        /* The largest weight takes what rounding left over, so that a flat area stays as it is. */
        int largest = phase < PHASES / 2 ? 1 : 2;
        weights[largest] = (int16_t)(weights[largest] + rest);
    }
}

/* The side grows by the same whole number of pixels at both ends, until it holds `turned` and the margins. */
static int64_t grown_side(int64_t side, double turned, double margin) {
    return max64(side + 2 * (int64_t)ceil((turned - (double)side) / 2 + margin - 1e-9), 1);
}

/* The centres of the two images coincide. A patch starts a pixel and a half before its own centre, and half a
 * phase more makes the nearest phase the one that is taken. */
static int64_t origin_along(int64_t side, Size out, int64_t across, int64_t down) {
    return ((side - 3) * WHOLE_PIXEL + (1 - out.width) * across + (1 - out.height) * down +
            WHOLE_PIXEL / PHASES) /
           2;
}

static Status plan(Stage *stage, Error *error) {
    TiltParams *tilt = stage->params;
    const Shape *in = &stage->in;
    double angle = fmod(tilt->degrees, 360) * (M_PI / 180), cosine = cos(angle), sine = sin(angle);
    double width = (double)in->width, height = (double)in->height;
    stage->out.width = grown_side(in->width, fabs(cosine) * width + fabs(sine) * height, tilt->margin);
    stage->out.height = grown_side(in->height, fabs(sine) * width + fabs(cosine) * height, tilt->margin);
    stage->needs_whole_input = true;
    stage->swaps_axes = fabs(sine) > fabs(cosine);
    stage->row_multiple = TILT_ROWS;
    tilt->down = (Offset){llround(sine * (double)WHOLE_PIXEL), llround(cosine * (double)WHOLE_PIXEL)};
    tilt->across = (Offset){tilt->down.y, -tilt->down.x};
    tilt->origin = (Offset){origin_along(in->width, size_of(&stage->out), tilt->across.x, tilt->down.x),
                            origin_along(in->height, size_of(&stage->out), tilt->across.y, tilt->down.y)};
    tilt->background = color_pixel(stage->background, in);
    /* Blending gives black where nothing is visible, and the plain background must match that. */
    if (has_alpha(in) && get_sample(&tilt->background, in->channels - 1, in->type == SAMPLE_U16) == 0)
        tilt->background = (Pixel){{0}};
    TRY(stage_allocate_table(stage, PHASES * sizeof(CubicWeights), error));
    fill_weights(stage->table);
    return STATUS_OK;
}

static double cpu_cost(const Stage *stage) {
    return (stage->in.type == SAMPLE_U8 ? 3. : 12.) / stage->in.channels;
}

const Op tilt_op = {
    .name = "rotate",
    .kind = OP_ROWS,
    .params_size = sizeof(TiltParams),
    .plan = plan,
    .cpu = {tilt_band_plain, IF_X86(tilt_band_avx2)},
    .cpu_cost = cpu_cost,
};
