#include "ops/color/transparent.h"

#include "ops/color/map_pixels.h"
#include "ops/core/percent.h"

static const Option options[] = {
    {.value = "C",
     .parse = parse_color,
     .offset = offsetof(TransparentParams, color),
     .help = "the colour to remove"},
    {"fuzz", 0, "P%", parse_percentage, offsetof(TransparentParams, fuzz), 0, 100,
     .help = "how far from it a colour may be, as a root mean square (default 0%)"},
    {"others", .offset = offsetof(TransparentParams, inverts), .help = "remove all other colours instead"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    TransparentParams *params = stage->params;
    const Shape *in = &stage->in;
    if (has_data_channel(in))
        return FAIL(error,
                    "its last channel is data, which leaves no room for alpha; 'extract color' drops it");
    Shape rgba = picture_shape(1, 1, 4, in->maxval);
    Pixel target = color_pixel(params->color, &rgba);
    params->target = load_pixel(&target, 0, 4, in->type == SAMPLE_U16);
    double fuzz = params->fuzz * in->maxval / 100;
    params->limit = (uint64_t)(3 * fuzz * fuzz * in->maxval);
    stage->out = picture_shape(in->width, in->height, color_channels(in) + 1, in->maxval);
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(transparent_pixels, TransparentParams, transparent_pixel, layout_colors(layout) + 1)

ALWAYS_INLINE Status transparent(const Band *band, Error *error) {
    WITH_ANY_LAYOUT(&band->stage->in, transparent_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(transparent)

const Op transparent_op = {
    .name = "transparent",
    .summary = "Make one colour transparent",
    .examples = "gpuimg transparent white --fuzz 8% in.ppm out.png",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(TransparentParams),
    .plan = plan,
    .cpu = SIMD_TABLE(transparent),
};

Step erase_hidden_step(void) {
    static const TransparentParams hidden = {.color = {.transparency = 255}, .erases_color = true};
    return (Step){&transparent_op, &hidden};
}
