#include "ops/combine/composite.h"

#include <string.h>

static const char *const gravities[] = {"northwest", "north",     "northeast", "west",      "center",
                                        "east",      "southwest", "south",     "southeast", NULL};

static const Option options[] = {
    {.value = "FILE",
     .parse = parse_text,
     .offset = offsetof(CompositeParams, overlay.path),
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

static void convert_overlay(const Stage *stage, Offset at) {
    const CompositeParams *params = stage->params;
    const Shape *from = &params->overlay.shape, *to = &stage->out;
    Rectangle shown = params->shown;
    int colors = color_channels(to);
    int64_t index = 0;
    for (int64_t y = shown.at.y - at.y; y < shown.at.y - at.y + shown.size.height; y++) {
        for (int64_t x = shown.at.x - at.x; x < shown.at.x - at.x + shown.size.width; x++) {
            const uint8_t *pixel = params->overlay.pixels.data + (y * from->width + x) * pixel_bytes(from);
            for (int c = 0; c <= colors; c++) {
                uint32_t value = c == colors && !has_alpha(from)
                                     ? from->maxval
                                     : get_sample(pixel, matching_channel(c, colors, from->channels),
                                                  from->type == SAMPLE_U16);
                if (from->maxval != to->maxval) value = rescale_sample(value, from->maxval, to->maxval);
                put_sample(stage->table, index++, to->type == SAMPLE_U16, value);
            }
        }
    }
}

static Status plan(Stage *stage, Error *error) {
    CompositeParams *params = stage->params;
    const Shape *front = &params->overlay.shape;
    Shape *out = &stage->out;
    if (color_channels(front) > color_channels(out)) out->channels += 2;
    Offset at = {place_along(out->width, front->width, params->gravity % 3, params->offset.x),
                 place_along(out->height, front->height, params->gravity / 3, params->offset.y)};
    Offset first = {clamp64(at.x, 0, out->width), clamp64(at.y, 0, out->height)};
    Size size = {clamp64(at.x + front->width, 0, out->width) - first.x,
                 clamp64(at.y + front->height, 0, out->height) - first.y};
    params->shown = (Rectangle){size, first};
    TRY(stage_allocate_table(
        stage, size.width * size.height * (color_channels(out) + 1) * sample_bytes(out->type), error));
    convert_overlay(stage, at);
    return STATUS_OK;
}

ALWAYS_INLINE void copy_as_color(const Band *band, bool wide) {
    int from = band->stage->in.channels, to = band->stage->out.channels;
    for (int64_t i = 0, count = band_out_pixels(band); i < count; i++)
        for (int c = 0; c < to; c++)
            put_sample(band->out, i * to + c, wide,
                       get_sample(band->in, i * from + matching_channel(c, 3, from), wide));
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
    if (out->channels == band->stage->in.channels)
        memcpy(band->out, band->in, (size_t)rows_bytes(out, band->out_rows));
    else
        WITH_CONSTANT(wide, copy_as_color, band);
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
    .has_companion = true,
    .options = options,
    .params_size = sizeof(CompositeParams),
    .plan = plan,
    .cpu = SIMD_TABLE(composite),
};
