#include "ops/color/saturate.h"

#include "ops/color/lookup.h"
#include "ops/color/map_pixels.h"
#include "ops/core/percent.h"

/* It keeps every sample within 32 bits until it is clipped. */
enum { MAX_PERCENT = 10000 };

static const Option options[] = {
    {.value = "P%",
     .parse = parse_percentage,
     .offset = offsetof(SaturateParams, saturation),
     .max = MAX_PERCENT,
     .help = "0% gives gray, 100% changes nothing, and more is more vivid"},
    {"lightness", 0, "P%", parse_percentage, offsetof(SaturateParams, lightness), 0, MAX_PERCENT,
     .help = "scales the lightness too (default 100%)"},
    {0},
};

static uint32_t lighten(const Stage *stage, uint32_t value) {
    return (uint32_t)fmin(value * ((const SaturateParams *)stage->params)->lightness / 100 + .5,
                          stage->in.maxval);
}

static Status plan(Stage *stage, Error *error) {
    SaturateParams *params = stage->params;
    bool is_gray = color_channels(&stage->in) == 1;
    stage->is_identity = params->lightness == 100 && (is_gray || params->saturation == 100);
    params->saturation_gain = (float)(params->saturation / 100);
    params->lightness_gain = (float)(params->lightness / 100);
    return is_gray ? stage_become_lookup(stage, lighten, NULL, error) : STATUS_OK;
}

DEFINE_PIXEL_LOOP(saturate_pixels, SaturateParams, saturate_pixel, layout.channels)

ALWAYS_INLINE Status saturate(const Band *band, Error *error) {
    WITH_EITHER_LAYOUT(&band->stage->in, 3, 4, saturate_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(saturate)

const Op saturate_op = {
    .name = "saturate",
    .summary = "Make colours more or less vivid",
    .examples = "gpuimg saturate 130% in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(SaturateParams),
    .defaults = &(const SaturateParams){.lightness = 100},
    .plan = plan,
    .cpu = SIMD_TABLE(saturate),
};
