#include "ops/measure/info.h"

#include <inttypes.h>

static const Option options[] = {
    {"all", .help = "also print frames, resolution, profile and the common EXIF fields"},
    {0},
};

bool is_info_of_all(const Op *op, const void *params) {
    return op == &info_op && params && *(const bool *)params;
}

static void report(const Stage *stage, bool json, Bytes *out) {
    static const char *const layouts[] = {"gray", "gray+alpha", "RGB", "RGB+alpha"};
    const Shape *shape = &stage->in;
    const char *type = shape_type_name(shape);
    if (shape->is_list) {
        bytes_printf(out, json ? "\"length\":%" PRId64 ",\"type\":\"%s\"" : "%" PRId64 " numbers %s",
                     shape->height, type);
        return;
    }
    if (json)
        bytes_printf(out, "\"width\":%" PRId64 ",\"height\":%" PRId64 ",\"channels\":%d,\"type\":\"%s\"",
                     shape->width, shape->height, shape->channels, type);
    else
        bytes_printf(out, "%" PRId64 "x%" PRId64 " %s %s", shape->width, shape->height,
                     layouts[shape->channels - 1], type);
    if (is_picture(shape)) bytes_printf(out, json ? ",\"maxval\":%u" : " maxval %u", shape->maxval);
}

static void tabulate(const Stage *stage, Bytes *out) {
    const Shape *shape = &stage->in;
    bytes_printf(out, "%" PRId64 ",%" PRId64 ",%d,%s,", shape->width, shape->height, shape->channels,
                 shape_type_name(shape));
    if (is_picture(shape)) bytes_printf(out, "%u", shape->maxval);
    bytes_printf(out, "\n");
}

const Op info_op = {
    .name = "info",
    .summary = "Print each image's size, channels, sample type, maxval and format",
    .details = "It reads headers only, so it does not vouch for the pixels.",
    .examples = "gpuimg info in.pgm in.ppm\n"
                "gpuimg info --all in.ppm\n"
                "gpuimg enlarge 3 then info --json in.ppm",
    .kind = OP_REDUCTION,
    .takes = TAKES_ARRAYS | TAKES_TABLES,
    .needs_no_device = true,
    .options = options,
    .params_size = sizeof(bool),
    .report = report,
    .columns = "width,height,channels,type,maxval",
    .tabulate = tabulate,
};
