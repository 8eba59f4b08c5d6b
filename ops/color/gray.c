#include "ops/color/gray.h"

#include "ops/color/map_pixels.h"

static const char *const luma_names[] = {"netpbm",    "rec709",     "rec601", "average",
                                         "lightness", "brightness", "rms",    NULL};

static const Option options[] = {
    {"luma", 0, "L", parse_choice, offsetof(GrayParams, luma), .choices = luma_names,
     .help = "the weights: netpbm (default), rec709 (as ImageMagick's), rec601 or average;\n"
             "or lightness (as in HSL), brightness (the greatest sample) or rms"},
    {0},
};

GrayParams planned_luma(Luma luma, bool wide) {
    static const struct {
        double red, blue;
    } shares[] = {[LUMA_REC709] = {.212656, .072186},
                  [LUMA_REC601] = {.298839, .11435},
                  [LUMA_AVERAGE] = {1 / 3., 1 / 3.}};
    if (luma > LUMA_AVERAGE) return (GrayParams){luma};
    uint32_t whole = 1U << luma_bits(wide);
    uint32_t red = (uint32_t)(shares[luma].red * whole + .5), blue = (uint32_t)(shares[luma].blue * whole + .5);
    return (GrayParams){luma, {red, whole - red - blue, blue}};
}

static Status plan(Stage *stage, Error *error) {
    GrayParams *params = stage->params;
    stage->is_identity = color_channels(&stage->in) == 1;
    if (!stage->is_identity) stage->out.channels -= 2;
    *params = planned_luma(params->luma, stage->in.type == SAMPLE_U16);
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(gray_pixels, GrayParams, gray_pixel, layout.channels - 2)
DEFINE_PIXEL_LOOP(netpbm_gray_pixels, GrayParams, netpbm_gray_pixel, layout.channels - 2)
DEFINE_PIXEL_LOOP(unweighted_gray_pixels, GrayParams, unweighted_gray_pixel, layout.channels - 2)

ALWAYS_INLINE Status gray(const Band *band, Error *error) {
    Luma luma = ((const GrayParams *)band->stage->params)->luma;
    if (luma == LUMA_NETPBM)
        WITH_EITHER_LAYOUT(&band->stage->in, 3, 4, netpbm_gray_pixels, band);
    else if (luma > LUMA_AVERAGE)
        WITH_EITHER_LAYOUT(&band->stage->in, 3, 4, unweighted_gray_pixels, band);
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
