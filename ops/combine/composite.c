#include "ops/combine/composite.h"

#include <string.h>

#include "ops/combine/convert_operand.h"
#include "ops/core/percent.h"

static const char *const blend_names[] = {"over",   "multiply", "screen", "difference",
                                          "darken", "lighten",  NULL};

static const Option options[] = {
    {.value = "FILE",
     .parse = parse_text,
     .offset = offsetof(CompositeParams, path),
     .help = "the image to lay on top; its alpha is its opacity"},
    {"at", 0, "+X+Y", parse_offset, offsetof(CompositeParams, offset),
     .help = "how far it is moved in from its corner (default +0+0)"},
    GRAVITY_OPTION(CompositeParams, gravity,
                   "that corner or side: northwest (default), north, ..., center, ..., southeast"),
    {"opacity", 0, "P%", parse_percentage, offsetof(CompositeParams, opacity), 0, 100,
     .help = "scales its alpha (default 100%)"},
    {"blend", 0, "B", parse_choice, offsetof(CompositeParams, blend), .choices = blend_names,
     .help = "over (default), multiply, screen, difference, darken or lighten"},
    {0},
};

static const char *operand_path(const void *params) {
    return ((const CompositeParams *)params)->path;
}

/* The result is in colour if either image is. */
static Shape wants(const Step *step, Shape in) {
    if (color_channels(&operand_image(step->operand, 0)->shape) > color_channels(&in)) in.channels += 2;
    return in;
}

static Status plan(Stage *stage, Error *error) {
    static const BlendWeights weights[] = {
        [BLEND_OVER] = {.front = 1},
        [BLEND_MULTIPLY] = {.product = 1},
        [BLEND_SCREEN] = {1, 1, .product = -1},
        [BLEND_DIFFERENCE] = {.distance = 1},
        [BLEND_DARKEN] = {.5F, .5F, .distance = -.5F},
        [BLEND_LIGHTEN] = {.5F, .5F, .distance = .5F},
    };
    CompositeParams *params = stage->params;
    const Shape *back = &stage->in;
    Size size = size_of(&operand_image(stage->operand, 0)->shape);
    params->place = (Rectangle){size, place_by_gravity(size_of(back), size, params->gravity, params->offset)};
    params->alpha_unit = 1 / (float)back->maxval;
    params->cover_unit = (float)(params->opacity / 100 / back->maxval);
    params->weights = weights[params->blend];
    params->weights.product *= params->alpha_unit;
    params->last_is_data = has_data_channel(back);
    Shape front = picture_shape(size.width, size.height, color_channels(back) + 1, back->maxval);
    return convert_operand(&stage->operand, &(Conversion){front, &stage->metadata->icc}, error);
}

ALWAYS_INLINE void lay_rows(const Band *band, bool is_plain, Layout layout) {
    const CompositeParams params = *(const CompositeParams *)band->stage->params;
    const Shape *shape = &band->stage->out;
    Overlap overlap = overlap_of(band);
    int64_t done = 0;
    for (int64_t y = 0; y < overlap.height; y++) {
        int64_t start = (overlap.top + y) * row_bytes(shape) + (int64_t)overlap.left * pixel_bytes(shape);
        memcpy(band->out + done, band->in + done, (size_t)(start - done));
        const uint8_t *front = overlap.front + y * overlap.front_stride, *back = band->in + start;
        uint8_t *out = band->out + start;
        INDEPENDENT_ITERATIONS
        for (int64_t x = 0; x < overlap.width; x++) {
            Samples top = load_pixel(front, x, layout_colors(layout) + 1, layout.wide);
            Samples bottom = load_pixel(back, x, layout.channels, layout.wide);
            store_pixel(out, x, layout.channels, layout.wide,
                        is_plain ? lay_over(top, bottom, &params, layout)
                                 : blend_over(top, bottom, &params, layout));
        }
        done = start + (int64_t)overlap.width * pixel_bytes(shape);
    }
    memcpy(band->out + done, band->in + done, (size_t)(rows_bytes(shape, band->out_rows) - done));
}

ALWAYS_INLINE Status composite(const Band *band, Error *error) {
    if (is_plain_overlay(band->stage->params))
        WITH_ANY_LAYOUT(&band->stage->out, lay_rows, band, true);
    else
        WITH_ANY_LAYOUT(&band->stage->out, lay_rows, band, false);
    return STATUS_OK;
}
SIMD_CLONES(composite)

const Op composite_op = {
    .name = "composite",
    .summary = "Lay another image on top",
    .details = "What falls outside is cut off.\n"
               "The result keeps IN's maxval and colour profile, and is in colour if either image is.",
    .examples = "gpuimg composite in.pgm --at +20+10 in.ppm out.ppm\n"
                "gpuimg composite in.pgm --blend multiply --opacity 60% in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(CompositeParams),
    .defaults = &(const CompositeParams){.opacity = 100},
    .operand_path = operand_path,
    .wants = wants,
    .plan = plan,
    .cpu = SIMD_TABLE(composite),
};
