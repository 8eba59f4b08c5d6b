#include "ops/color/widen.h"

#include "ops/color/map_pixels.h"
#include "ops/geometry/enlarge.h"

static Status plan(Stage *stage, Error *error) {
    Shape target = *(const Shape *)stage->params;
    stage->is_identity = target.channels == stage->in.channels;
    /* Gray becomes RGB by repeating each sample three times, which enlarge does with byte shuffles. */
    if (stage->in.channels == 1 && target.channels == 3)
        TRY(stage_become(stage, &enlarge_op, &(EnlargeParams){.factors = {3, 1}}, error));
    stage->out = with_layout_of(stage->in, &target);
    stage->rescales = false;
    return STATUS_OK;
}

DEFINE_PIXEL_LOOP(widen_to_two, Shape, widen_gray_pixel, 2)
DEFINE_PIXEL_LOOP(widen_to_four, Shape, widen_pixel, 4)

ALWAYS_INLINE Status widen(const Band *band, Error *error) {
    const Shape *in = &band->stage->in;
    if (band->stage->out.channels == 2)
        WITH_DEPTH(in, 1, widen_to_two, band);
    else if (in->channels == 3)
        WITH_DEPTH(in, 3, widen_to_four, band);
    else
        WITH_EITHER_LAYOUT(in, 1, 2, widen_to_four, band);
    return STATUS_OK;
}
SIMD_CLONES(widen)

const Op widen_op = {
    .name = "widen",
    .kind = OP_ROWS,
    .params_size = sizeof(Shape),
    .plan = plan,
    .cpu = SIMD_TABLE(widen),
};
