#include "ops/color/extract.h"

#include <strings.h>

#include "ops/color/map_pixels.h"

static Status parse_channel(const Option *option, const char *text, void *field, Error *error) {
    if (strcasecmp(text, "color") == 0 || strcasecmp(text, "colour") == 0)
        *(int64_t *)field = EXTRACT_COLOR;
    else if (strcasecmp(text, "alpha") == 0)
        *(int64_t *)field = EXTRACT_ALPHA;
    else if (parse_integer(option, text, field, error) != STATUS_OK)
        return FAIL_USAGE(error, "expected a channel from 0 to 3, alpha or color");
    return STATUS_OK;
}

static const Option options[] = {
    {.value = "N|alpha|color",
     .parse = parse_channel,
     .offset = offsetof(ExtractParams, channel),
     .max = MAX_CHANNELS - 1,
     .help = "a channel, from 0; alpha, which is white if there is none; or all but alpha"},
    {0},
};

static Shape wants(const Step *step, Shape in) {
    if (((const ExtractParams *)step->params)->channel != EXTRACT_ALPHA || has_extra_channel(&in)) return in;
    return picture_shape(in.width, in.height, in.channels + 1, in.maxval);
}

static Status plan(Stage *stage, Error *error) {
    ExtractParams *params = stage->params;
    const Shape *in = &stage->in;
    if (params->channel == EXTRACT_ALPHA && !has_alpha(in))
        return FAIL(error, "its last channel is data, not alpha; 'extract %d' gives it", in->channels - 1);
    if (params->channel == EXTRACT_ALPHA) params->channel = in->channels - 1;
    if (params->channel >= in->channels)
        return FAIL(error, "it has no channel %d: they count from 0, and its last is %d", (int)params->channel,
                    in->channels - 1);
    if (params->channel > 0) bytes_free(&stage->metadata->icc);
    stage->out.channels = params->channel == EXTRACT_COLOR ? color_channels(in) : 1;
    stage->out.last_is_data = false;
    stage->is_identity = stage->out.channels == in->channels;
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(extract_one, ExtractParams, extract_pixel, 1)
DEFINE_PIXEL_LOOP(extract_three, ExtractParams, extract_pixel, 3)

ALWAYS_INLINE Status extract(const Band *band, Error *error) {
    const Shape *in = &band->stage->in;
    if (!is_picture(in))
        for (int64_t i = 0, count = band_out_pixels(band); i < count; i++)
            extract_wide_pixel(wide_extraction_of(band), i);
    else if (band->stage->out.channels == 3)
        WITH_DEPTH(in, 4, extract_three, band);
    else if (in->channels == 2)
        WITH_DEPTH(in, 2, extract_one, band);
    else
        WITH_EITHER_LAYOUT(in, 3, 4, extract_one, band);
    return STATUS_OK;
}
SIMD_CLONES(extract)

const Op extract_op = {
    .name = "extract",
    .summary = "Keep one channel, as a gray image",
    .examples = "gpuimg extract 1 in.ppm green.pgm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(ExtractParams),
    .wants = wants,
    .plan = plan,
    .cpu = SIMD_TABLE(extract),
};
