#include "ops/combine/composite.h"

#include <string.h>

#include "ops/combine/convert_operand.h"

static const char *const gravities[] = {"northwest", "north",     "northeast", "west",      "center",
                                        "east",      "southwest", "south",     "southeast", NULL};

static const Option options[] = {
    {.value = "FILE",
     .parse = parse_text,
     .offset = offsetof(CompositeParams, path),
     .help = "the image to lay on top; its alpha is its opacity"},
    {"at", 0, "+X+Y", parse_offset, offsetof(CompositeParams, offset),
     .help = "how far it is moved in from its corner (default +0+0)"},
    {"gravity", 0, "G", parse_choice, offsetof(CompositeParams, gravity), .choices = gravities,
     .help = "that corner or side: northwest (default), north, ..., center, ..., southeast"},
    {0},
};

/* `anchor` is 0 for the start of the side, 1 for its middle and 2 for its end. */
static int64_t place_along(int64_t side, int64_t length, int anchor, int64_t offset) {
    return (side - length) * anchor / 2 + (anchor == 2 ? -offset : offset);
}

static const char *operand_path(const void *params) {
    return ((const CompositeParams *)params)->path;
}

/* The result is in colour if either image is. */
static Shape wants(const Step *step, Shape in) {
    if (color_channels(&operand_image(step->operand, 0)->shape) > color_channels(&in)) in.channels += 2;
    return in;
}

static Status plan(Stage *stage, Error *error) {
    CompositeParams *params = stage->params;
    const Shape *back = &stage->in;
    Shape front = operand_image(stage->operand, 0)->shape;
    params->place =
        (Rectangle){{front.width, front.height},
                    {place_along(back->width, front.width, params->gravity % 3, params->offset.x),
                     place_along(back->height, front.height, params->gravity / 3, params->offset.y)}};
    front = picture_shape(front.width, front.height, color_channels(back) + 1, back->maxval);
    return convert_operand(&stage->operand, &(Conversion){front}, error);
}

ALWAYS_INLINE void lay_rows(Overlap overlap, int channels, uint32_t maxval, bool wide) {
    int size = wide ? 2 : 1;
    for (int64_t y = 0; y < overlap.rows; y++) {
        const uint8_t *restrict front = overlap.front + y * overlap.front_stride;
        uint8_t *restrict back = overlap.back + y * overlap.back_stride;
        for (int64_t x = 0; x < overlap.width; x++)
            lay_over(front + x * (channels >= 3 ? 4 : 2) * size, back + x * channels * size, channels, maxval,
                     wide);
    }
}

ALWAYS_INLINE Status composite(const Band *band, Error *error) {
    const Shape *out = &band->stage->out;
    bool wide = out->type == SAMPLE_U16;
    memcpy(band->out, band->in, (size_t)rows_bytes(out, band->out_rows));
    /* With constants the usual cases need no division. */
    if (out->maxval == 255 && out->channels == 3)
        lay_rows(overlap_of(band), 3, 255, false);
    else if (out->maxval == 255 && out->channels == 1)
        lay_rows(overlap_of(band), 1, 255, false);
    else
        lay_rows(overlap_of(band), out->channels, out->maxval, wide);
    return STATUS_OK;
}
SIMD_CLONES(composite)

const Op composite_op = {
    .name = "composite",
    .summary = "Lay another image on top",
    .details =
        "What falls outside is cut off. The result keeps IN's maxval, and is in colour if either image is.",
    .examples = "gpuimg composite in.pgm --at +20+10 in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(CompositeParams),
    .operand_path = operand_path,
    .wants = wants,
    .plan = plan,
    .cpu = SIMD_TABLE(composite),
};
