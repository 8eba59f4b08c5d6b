#include "ops/combine/composite.h"

#include <string.h>

#include "ops/combine/convert_operand.h"
#include "ops/core/percent.h"

/* In the order of Blend. */
static const char *const blend_names[BLEND_COUNT + 1] = {
    "over",         "multiply",    "screen",     "difference",  "darken",        "lighten",      "exclusion",
    "overlay",      "hard-light",  "soft-light", "color-dodge", "color-burn",    "linear-dodge", "linear-burn",
    "linear-light", "vivid-light", "pin-light",  "subtract",    "subtract-from", "divide",       "divide-into",
    "plus",         "dst",         "dst-over",   "src-atop",    "dst-out",       "xor",          "clear",
    "src",          "src-in",      "dst-in",     "src-out",     "dst-atop"};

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
     .help = "over (default), multiply, screen, difference, darken, lighten, exclusion, overlay,\n"
             "hard-light, soft-light, color-dodge, color-burn, linear-dodge, linear-burn,\n"
             "linear-light, vivid-light, pin-light, subtract, subtract-from, divide, divide-into;\n"
             "or, with FILE as the source, plus, clear, src, dst, dst-over, src-in, dst-in,\n"
             "src-out, dst-out, src-atop, dst-atop or xor"},
    {"tile", .offset = offsetof(CompositeParams, tiles), .help = "repeat it to cover the whole image"},
    {0},
};

static const char *operand_path(const void *params) {
    return ((const CompositeParams *)params)->path;
}

/* The result is in colour if either image is, and has alpha if the blend needs it. */
static Shape wants(const Step *step, Shape in) {
    if (((const CompositeParams *)step->params)->blend >= FIRST_CLEARING_BLEND && !has_extra_channel(&in))
        in = picture_shape(in.width, in.height, in.channels + 1, in.maxval);
    if (color_channels(&operand_image(step->operand, 0)->shape) > color_channels(&in)) in.channels += 2;
    return in;
}

static void plan_blend(CompositeParams *params) {
    static const struct {
        BlendWeights weights;
        BlendParts parts; /* of Porter and Duff's operators; the other blends count each part once */
    } blends[BLEND_COUNT] = {
        [BLEND_OVER] = {{.front = 1}},
        [BLEND_MULTIPLY] = {{.product = 1}},
        [BLEND_SCREEN] = {{1, 1, .product = -1}},
        [BLEND_DIFFERENCE] = {{.distance = 1}},
        [BLEND_DARKEN] = {{.5F, .5F, .distance = -.5F}},
        [BLEND_LIGHTEN] = {{.5F, .5F, .distance = .5F}},
        [BLEND_EXCLUSION] = {{1, 1, .product = -2}},
        [BLEND_PLUS] = {{.5F, .5F}, {2, 1, 1}},
        [BLEND_DST] = {{.back = 1}, {1, 0, 1}},
        [BLEND_DST_OVER] = {{.back = 1}, {1, 1, 1}},
        [BLEND_SRC_ATOP] = {{.front = 1}, {1, 0, 1}},
        [BLEND_DST_OUT] = {.parts = {0, 0, 1}},
        [BLEND_XOR] = {.parts = {0, 1, 1}},
        [BLEND_CLEAR] = {.parts = {0, 0, 0}},
        [BLEND_SRC] = {{.front = 1}, {1, 1, 0}},
        [BLEND_SRC_IN] = {{.front = 1}, {1, 0, 0}},
        [BLEND_DST_IN] = {{.back = 1}, {1, 0, 0}},
        [BLEND_SRC_OUT] = {.parts = {0, 1, 0}},
        [BLEND_DST_ATOP] = {{.back = 1}, {1, 1, 0}},
    };
    Blend blend = params->blend;
    params->mixing = blend == BLEND_OVER && params->opacity == 100 ? MIXING_PLAIN
                     : blend < FIRST_CURVED_BLEND                  ? MIXING_WEIGHTED
                                                                   : MIXING_BY_PARTS;
    params->weights = blends[blend].weights;
    params->weights.product *= params->alpha_unit;
    params->parts = blend < FIRST_PORTER_DUFF_BLEND ? (BlendParts){1, 1, 1} : blends[blend].parts;
    params->clears_outside = params->parts.back_alone == 0 && !params->spares_outside;
}

/* Where a row or column of tiles starts, at or before 0, if one of them lies at `at`. */
static int64_t first_tile(int64_t at, int64_t side) {
    return at % side > 0 ? at % side - side : at % side;
}

/* Makes the table a row of tiles that spans the image. Its rows are then read over and over. */
static Status plan_tiles(Stage *stage, Error *error) {
    CompositeParams *params = stage->params;
    const Shape *tile = &operand_image(stage->operand, 0)->shape;
    Offset at = {first_tile(params->place.at.x, tile->width), first_tile(params->place.at.y, tile->height)};
    params->place = (Rectangle){{stage->in.width, stage->in.height - at.y}, {0, at.y}};
    int64_t rows = min64(tile->height, params->place.size.height), tile_bytes = row_bytes(tile);
    int64_t stride = stage->in.width * pixel_bytes(tile);
    TRY(stage_allocate_table(stage, rows * stride + 2 * TILE_MARGIN, error));
    for (int64_t y = 0; y < rows; y++) {
        uint8_t *row = (uint8_t *)stage->table + TILE_MARGIN + y * stride;
        for (int64_t x = 0, skipped = -at.x * pixel_bytes(tile); x < stride;
             x += tile_bytes - skipped, skipped = 0)
            memcpy(row + x, operand_pixels(stage->operand, 0) + y * tile_bytes + skipped,
                   (size_t)min64(tile_bytes - skipped, stride - x));
    }
    return STATUS_OK;
}

static Status plan(Stage *stage, Error *error) {
    CompositeParams *params = stage->params;
    const Shape *back = &stage->in;
    if (params->blend >= FIRST_CLEARING_BLEND && has_data_channel(back))
        return FAIL(error, "--blend %s needs alpha, and its last channel is data", blend_names[params->blend]);
    Size size = size_of(&operand_image(stage->operand, 0)->shape);
    params->place = (Rectangle){size, place_by_gravity(size_of(back), size, params->gravity, params->offset)};
    params->front_height = size.height;
    params->alpha_unit = 1 / (float)back->maxval;
    params->cover_unit = (float)(params->opacity / 100 / back->maxval);
    params->last_is_data = has_data_channel(back);
    plan_blend(params);
    Shape front = picture_shape(size.width, size.height, color_channels(back) + 1, back->maxval);
    TRY(convert_operand(&stage->operand, &(Conversion){front, &stage->metadata->icc}, error));
    return params->tiles ? plan_tiles(stage, error) : STATUS_OK;
}

/* Makes the band's bytes from `start` to `end`, which lie beside the overlay. */
static void fill_outside(const Band *band, int64_t start, int64_t end) {
    if (((const CompositeParams *)band->stage->params)->clears_outside)
        memset(band->out + start, 0, (size_t)(end - start));
    else
        memcpy(band->out + start, band->in + start, (size_t)(end - start));
}

ALWAYS_INLINE void lay_rows(const Band *band, Mixing mixing, Layout layout) {
    const CompositeParams params = *(const CompositeParams *)band->stage->params;
    const Shape *shape = &band->stage->out;
    Overlap overlap = overlap_of(band);
    int64_t done = 0;
    for (int64_t y = 0; y < overlap.height; y++) {
        int64_t start = (overlap.top + y) * row_bytes(shape) + (int64_t)overlap.left * pixel_bytes(shape);
        fill_outside(band, done, start);
        const uint8_t *front = overlap_row(&overlap, (uint32_t)y), *back = band->in + start;
        uint8_t *out = band->out + start;
        INDEPENDENT_ITERATIONS
        for (int64_t x = 0; x < overlap.width; x++) {
            Samples top = load_pixel(front, x, layout_colors(layout) + 1, layout.wide);
            Samples bottom = load_pixel(back, x, layout.channels, layout.wide);
            store_pixel(out, x, layout.channels, layout.wide, mix_pixels(mixing, top, bottom, &params, layout));
        }
        done = start + (int64_t)overlap.width * pixel_bytes(shape);
    }
    fill_outside(band, done, rows_bytes(shape, band->out_rows));
}

/* Its branches keep it from being vectorised, so one copy serves every instruction set. */
static void lay_rows_by_parts(const Band *band) {
    WITH_ANY_LAYOUT(&band->stage->out, lay_rows, band, MIXING_BY_PARTS);
}

ALWAYS_INLINE Status composite(const Band *band, Error *error) {
    Mixing mixing = ((const CompositeParams *)band->stage->params)->mixing;
    if (mixing == MIXING_PLAIN)
        WITH_ANY_LAYOUT(&band->stage->out, lay_rows, band, MIXING_PLAIN);
    else if (mixing == MIXING_WEIGHTED)
        WITH_ANY_LAYOUT(&band->stage->out, lay_rows, band, MIXING_WEIGHTED);
    else
        lay_rows_by_parts(band);
    return STATUS_OK;
}
SIMD_CLONES(composite)

const Op composite_op = {
    .name = "composite",
    .summary = "Lay another image on top",
    .details = "What falls outside is cut off.\n"
               "The result keeps IN's maxval and colour profile, and is in colour if either image is.\n"
               "A blend that can clear pixels adds alpha.",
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
