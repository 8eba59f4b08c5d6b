#include "ops/combine/merge.h"

#include <inttypes.h>

#include "ops/combine/convert_operand.h"
#include "ops/core/pixels.h"

static Status check_image(const OperandImage *image, const OperandImage *first, Error *error) {
    const Shape *shape = &image->shape;
    if (shape->channels == 1 && shape->width == first->shape.width && shape->height == first->shape.height)
        return STATUS_OK;
    if (shape->channels > 1)
        error_set(error, "it has %d channels and merge takes gray images; put 'channels gray then' before it",
                  shape->channels);
    else
        error_set(error,
                  "it is %" PRId64 "x%" PRId64 " and %s is %" PRId64 "x%" PRId64 "; merge needs one size",
                  shape->width, shape->height, first->name, first->shape.width, first->shape.height);
    error_blame(error, image->name);
    return STATUS_FAILED;
}

static Status plan(Stage *stage, Error *error) {
    int64_t count = stage->operand->count, maxval = 1;
    if (count < 2 || count > MAX_CHANNELS)
        return FAIL(error, "merge takes 2 to 4 gray images, not %" PRId64, count);
    const OperandImage *first = operand_image(stage->operand, 0);
    for (int i = 0; i < count; i++) {
        TRY(check_image(operand_image(stage->operand, i), first, error));
        maxval = max64(maxval, operand_image(stage->operand, i)->shape.maxval);
    }
    stage->out = picture_shape(first->shape.width, first->shape.height, (int)count, (uint32_t)maxval);
    TRY(metadata_copy(stage->metadata, &first->metadata, error));
    stage->metadata->timing = (FrameTiming){0};
    TRY(convert_operand(&stage->operand, &(Conversion){picture_shape(1, 1, 1, (uint32_t)maxval)}, error));
    for (int i = 0; i < count; i++)
        ((MergeParams *)stage->params)->offsets[i] = operand_image(stage->operand, i)->offset;
    return STATUS_OK;
}

ALWAYS_INLINE void interleave(const Band *band, Layout layout) {
    const uint8_t *planes[MAX_CHANNELS];
    for (int c = 0; c < layout.channels; c++)
        planes[c] = merged_plane(band, c);
    uint8_t *out = band->out;
    int64_t count = band_out_pixels(band);
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++)
        for (int c = 0; c < layout.channels; c++)
            put_sample(out, i * layout.channels + c, layout.wide, get_sample(planes[c], i, layout.wide));
}

ALWAYS_INLINE Status merge(const Band *band, Error *error) {
    const Shape *out = &band->stage->out;
    if (out->channels == 2)
        WITH_DEPTH(out, 2, interleave, band);
    else
        WITH_EITHER_LAYOUT(out, 3, 4, interleave, band);
    return STATUS_OK;
}
SIMD_CLONES(merge)

const Op merge_op = {
    .name = "merge",
    .summary = "Make 2 to 4 gray images the channels of one",
    .details = "Two are gray and alpha, three are RGB, and four are RGBA. The result has the largest maxval.",
    .examples = "gpuimg merge in.pgm in.pgm in.pgm > out.ppm",
    .kind = OP_COLLECTOR,
    .params_size = sizeof(MergeParams),
    .plan = plan,
    .cpu = SIMD_TABLE(merge),
};
