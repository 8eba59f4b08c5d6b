#include "ops/geometry/pad.h"

#include <inttypes.h>
#include <string.h>

static Status plan_canvas(Stage *stage, Error *error) {
    CanvasParams *canvas = stage->params;
    const Shape *in = &stage->in;
    stage->out.width = canvas->size.width;
    stage->out.height = canvas->size.height;
    stage->is_identity = same_size(canvas->size, size_of(in)) && canvas->at.x == 0 && canvas->at.y == 0;
    /* An image that lies far outside is brought near, so that kernels can count in 32 bits. */
    canvas->at = (Offset){clamp64(canvas->at.x, -in->width, canvas->size.width),
                          clamp64(canvas->at.y, -in->height, canvas->size.height)};
    canvas->pixel = color_pixel(canvas->color, in);
    return STATUS_OK;
}

/* A band of nothing but border asks for the nearest row, because no band is empty. */
static RowRange needs(const Stage *stage, RowRange out) {
    int64_t top = ((const CanvasParams *)stage->params)->at.y, height = stage->in.height;
    return (RowRange){clamp64(out.first - top, 0, height - 1), clamp64(out.end - top, 1, height)};
}

static Status canvas_plain(const Band *band, Error *error) {
    const CanvasParams *canvas = band->stage->params;
    const Shape *in = &band->stage->in;
    int pixel = pixel_bytes(in);
    Rectangle shown = part_inside((Rectangle){size_of(in), canvas->at}, canvas->size);
    int64_t width = canvas->size.width, left = shown.at.x, right = left + shown.size.width;
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        uint8_t *out = band_out_row(band, y);
        bool in_image = y >= shown.at.y && y < shown.at.y + shown.size.height;
        fill_pixels(out, in_image ? left : width, &canvas->pixel, pixel);
        if (!in_image) continue;
        memcpy(out + left * pixel, band_in_row(band, y - canvas->at.y) + (left - canvas->at.x) * pixel,
               (size_t)(shown.size.width * pixel));
        fill_pixels(out + right * pixel, width - right, &canvas->pixel, pixel);
    }
    return STATUS_OK;
}

const Op canvas_op = {
    .name = "extent",
    .kind = OP_ROWS,
    .params_size = sizeof(CanvasParams),
    .plan = plan_canvas,
    .needs = needs,
    .cpu = {canvas_plain},
};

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
    const PadParams *pad = stage->params;
    const Shape *in = &stage->in;
    Size size =
        pad->canvas.width ? pad->canvas : (Size){in->width + 2 * pad->border, in->height + 2 * pad->border};
    if (size.width < in->width || size.height < in->height)
        return FAIL(error,
                    "a canvas of %" PRId64 "x%" PRId64 " cannot hold the image, which is %" PRId64 "x%" PRId64
                    "; crop or resize it first",
                    size.width, size.height, in->width, in->height);
    if (!is_picture(in) && (pad->color.red | pad->color.green | pad->color.blue | pad->color.transparency))
        return FAIL(error, "an image of %s has no colours, and is padded with 0; for --color, cast it first",
                    shape_type_name(in));
    /* As with pnmpad, an odd pixel goes to the left and the top. */
    Offset at = {ceil_div(size.width - in->width, 2), ceil_div(size.height - in->height, 2)};
    return stage_become(stage, &canvas_op, &(CanvasParams){size, at, pad->color}, error);
}

const Op pad_op = {
    .name = "pad",
    .summary = "Add a border, or centre on a canvas",
    .examples = "gpuimg pad 10 --color white in.ppm out.ppm\n"
                "gpuimg pad 640x640 in.pgm out.pgm",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(PadParams),
    .wants = wants,
    .plan = plan,
};
