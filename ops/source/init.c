#include "ops/source/init.h"

#include <inttypes.h>

static const char *const methods[] = {MOVE_METHOD_NAMES, NULL};

static const Option options[] = {
    {.value = "WxH", .parse = parse_size, .offset = offsetof(InitParams, size), .help = "the image's size"},
    {"value", 0, "V", parse_integer, offsetof(InitParams, value), 0, MAX_MAXVAL,
     .help = "a gray image of this sample value (default 0)"},
    {"color", 0, "C", parse_color, offsetof(InitParams, color),
     .help = "an RGB image of a colour such as '#ff8800' or orange; RGBA if it has alpha"},
    {"maxval", 0, "M", parse_integer, offsetof(InitParams, maxval), 1, MAX_MAXVAL,
     .help = "the value of white (default 255)"},
    METHOD_OPTION(InitParams, methods, MOVE_METHODS_HELP),
    {0},
};

static const InitParams defaults = {.value = -1, .maxval = 255};

static Status check(const void *params, Error *error) {
    const InitParams *init = params;
    if (init->value >= 0 && init->color.given) return FAIL_USAGE(error, "give --value or --color, not both");
    if (init->value > init->maxval)
        return FAIL_USAGE(error,
                          "--value %" PRId64 " is above the maxval, %" PRId64 "; raise that with --maxval",
                          init->value, init->maxval);
    return STATUS_OK;
}

static Status plan(Stage *stage, Error *error) {
    InitParams *init = stage->params;
    stage->out =
        picture_shape(init->size.width, init->size.height, init->color.given ? 3 : 1, (uint32_t)init->maxval);
    stage->out = shape_for_alpha(stage->out, init->color);
    if (init->color.given)
        init->pixel = color_pixel(init->color, &stage->out);
    else
        put_sample(&init->pixel, 0, stage->out.type == SAMPLE_U16, (uint32_t)max64(init->value, 0));
    return STATUS_OK;
}

static Status init_plain(const Band *band, Error *error) {
    const InitParams *init = band->stage->params;
    fill_pixels(band->out, band_out_pixels(band), &init->pixel, pixel_bytes(&band->stage->out));
    return STATUS_OK;
}

const Op init_op = {
    .name = "init",
    .summary = "Make an image of one value or colour",
    .examples = "gpuimg init 640x480 --value 128 gray.pgm\n"
                "gpuimg init 64x64 --color '#ff8800' --maxval 65535 > orange.ppm",
    .kind = OP_SOURCE,
    .options = options,
    .params_size = sizeof(InitParams),
    .defaults = &defaults,
    .check = check,
    .plan = plan,
    .cpu = {init_plain},
};
