#include "ops/geometry/thumbnail.h"
#include <math.h>

static const Option options[] = {
    {.value = "WxH", .parse = parse_size, .help = "the size to fit inside"},
    {0},
};

Size thumbnail_size(Size box, Size image) {
    return fitted_size(&(Fit){FIT_SHRINK_ONLY, box}, image);
}

int thumbnail_eighths(Size image, Size size) {
    /* At these scales JPEG averages blocks of pixels, which aliases fine detail unless the real filter is left
     * a factor of about 4. Noise, the finest detail, then stays 45 dB from resize; with a factor of 2 it is 34
     * dB. */
    double ratio = fmin((double)image.width / (double)size.width, (double)image.height / (double)size.height);
    return ratio >= 40 ? 1 : ratio >= 20 ? 2 : ratio >= 7.5 ? 4 : 8;
}

static Status plan(Stage *stage, Error *error) {
    ResizeParams params = {.fit = {FIT_SHRINK_ONLY, *(const Size *)stage->params}, .filter = FILTER_LANCZOS};
    return stage_become(stage, &resize_op, &params, error);
}

const Op thumbnail_op = {
    .name = "thumbnail",
    .summary = "Shrink to fit inside a size, quickly",
    .details = "It is resize 'WxH>', except that as the first op it may shrink a JPEG while decoding it.",
    .examples = "gpuimg thumbnail 128x128 in.ppm small.jpg\n"
                "gpuimg thumbnail 64x64 --out-dir thumbs in.pgm in.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(Size),
    .plan = plan,
};
