#include "ops/geometry/pad.h"

#include <inttypes.h>
#include <string.h>

static Status parse_padding(const Option *option, const char *text, void *field, Error *error) {
    PadParams *pad = field;
    Status status = strpbrk(text, "xX") ? parse_size(option, text, &pad->canvas, error)
                                        : parse_integer(option, text, &pad->border, error);
    return status == STATUS_OK ? STATUS_OK
                               : FAIL_USAGE(error, "expected a border such as 10, or a canvas such as 640x480");
}

static const Option options[] = {
    {.value = "N|WxH",
     .parse = parse_padding,
     .max = MAX_SIDE,
     .help = "a border of N pixels, or a canvas to centre the image on"},
    {"color", 0, "C", parse_color, offsetof(PadParams, color),
     .help = "a colour such as '#fff', or none (default black); a gray image gets its gray"},
    {0},
};

static Shape wants(const Step *step, Shape in) {
    return shape_for_alpha(in, ((const PadParams *)step->params)->color);
}

static Status plan(Stage *stage, Error *error) {
    PadParams *pad = stage->params;
    const Shape *in = &stage->in;
    Size size =
        pad->canvas.width ? pad->canvas : (Size){in->width + 2 * pad->border, in->height + 2 * pad->border};
    if (size.width < in->width || size.height < in->height)
        return FAIL(error,
                    "a canvas of %" PRId64 "x%" PRId64 " cannot hold the image, which is %" PRId64 "x%" PRId64
                    "; crop or resize it first",
                    size.width, size.height, in->width, in->height);
    stage->out.width = size.width;
    stage->out.height = size.height;
    stage->is_identity = size.width == in->width && size.height == in->height;
    /* As with pnmpad, an odd pixel goes to the left and the top. */
    pad->at = (Offset){ceil_div(size.width - in->width, 2), ceil_div(size.height - in->height, 2)};
    pad->pixel = color_pixel(pad->color, in);
    return STATUS_OK;
}

/* A band of nothing but border asks for the nearest row, because no band is empty. */
static RowRange needs(const Stage *stage, RowRange out) {
    int64_t top = ((const PadParams *)stage->params)->at.y, height = stage->in.height;
    return (RowRange){clamp64(out.first - top, 0, height - 1), clamp64(out.end - top, 1, height)};
}

static Status pad_plain(const Band *band, Error *error) {
    const PadParams *pad = band->stage->params;
    const Shape *in = &band->stage->in;
    int pixel = pixel_bytes(in);
    int64_t width = band->stage->out.width, right = pad->at.x + in->width;
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        uint8_t *out = band_out_row(band, y);
        bool in_image = y >= pad->at.y && y < pad->at.y + in->height;
        fill_pixels(out, in_image ? pad->at.x : width, &pad->pixel, pixel);
        if (!in_image) continue;
        memcpy(out + pad->at.x * pixel, band_in_row(band, y - pad->at.y), (size_t)row_bytes(in));
        fill_pixels(out + right * pixel, width - right, &pad->pixel, pixel);
    }
    return STATUS_OK;
}

const Op pad_op = {
    .name = "pad",
    .summary = "Add a border, or centre on a canvas",
    .examples = "gpuimg pad 10 --color white in.ppm out.ppm\n"
                "gpuimg pad 640x640 in.pgm out.pgm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(PadParams),
    .wants = wants,
    .plan = plan,
    .needs = needs,
    .cpu = {pad_plain},
};
