#include "ops/color/gray.h"

#include "ops/color/map_pixels.h"

static const char *const luma_names[] = {"netpbm", "rec709", "rec601", "average", NULL};

static const Option options[] = {
    {"luma", 0, "L", parse_choice, offsetof(GrayParams, luma), .choices = luma_names,
     .help = "the weights: netpbm (default), rec709 (as ImageMagick's), rec601 or average"},
    {0},
};

static Status plan(Stage *stage, Error *error) {
    static const struct {
        double red, blue;
    } shares[] = {[LUMA_REC709] = {.212656, .072186},
                  [LUMA_REC601] = {.298839, .11435},
                  [LUMA_AVERAGE] = {1 / 3., 1 / 3.}};
    GrayParams *params = stage->params;
    stage->is_identity = color_channels(&stage->in) == 1;
    if (!stage->is_identity) stage->out.channels -= 2;
    uint32_t whole = 1U << luma_bits(stage->in.type == SAMPLE_U16);
    params->weights[0] = (uint32_t)(shares[params->luma].red * whole + .5);
    params->weights[2] = (uint32_t)(shares[params->luma].blue * whole + .5);
    params->weights[1] = whole - params->weights[0] - params->weights[2];
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(gray_pixels, GrayParams, gray_pixel, layout.channels - 2)
DEFINE_PIXEL_LOOP(netpbm_gray_pixels, GrayParams, netpbm_gray_pixel, layout.channels - 2)

ALWAYS_INLINE Status gray(const Band *band, Error *error) {
    if (((const GrayParams *)band->stage->params)->luma == LUMA_NETPBM)
        WITH_EITHER_LAYOUT(&band->stage->in, 3, 4, netpbm_gray_pixels, band);
    else
        WITH_EITHER_LAYOUT(&band->stage->in, 3, 4, gray_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(gray)

const Op gray_op = {
    .name = "gray",
    .summary = "Turn colour to gray, keeping alpha",
    .examples = "gpuimg gray in.ppm out.pgm\n"
                "gpuimg gray --luma rec709 in.ppm out.pgm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(GrayParams),
    .plan = plan,
    .cpu = SIMD_TABLE(gray),
};
