#include "cli/magick/images/content.h"

#include "cli/magick/images/evaluate.h"
#include "formats/palette/reduce.h"
#include "ops/core/pixels.h"
#include "ops/engine/operand.h"

Status examine_image(Session *session, ListedImage *image, Content *content, Error *error) {
    TRY(hold_image(session, image, error));
    const Shape *shape = &operand_image(image->held, image->index)->shape;
    const uint8_t *pixels = operand_pixels(image->held, image->index);
    if (!is_picture(shape)) return FAIL(error, "an image of %s has no such type", shape_type_name(shape));
    bool is_gray = true, is_bilevel = true, is_opaque = true, wide = shape->type == SAMPLE_U16;
    int colors = color_channels(shape);
    int64_t count = row_samples(shape) * shape->height;
    for (int64_t i = 0; is_gray && i < count; i += shape->channels) {
        uint32_t first = get_sample(pixels, i, wide);
        is_bilevel &= first == 0 || first == shape->maxval;
        for (int c = 1; c < colors; c++)
            is_gray &= get_sample(pixels, i + c, wide) == first;
    }
    for (int64_t i = colors; has_alpha(shape) && is_opaque && i < count; i += shape->channels)
        is_opaque = get_sample(pixels, i, wide) == shape->maxval;
    *content = (Content){is_gray, is_gray && is_bilevel, is_opaque};
    return STATUS_OK;
}

Status count_image_colors(Session *session, ListedImage *image, int64_t *count, Error *error) {
    TRY(hold_image(session, image, error));
    return count_colors(&operand_image(image->held, image->index)->shape,
                        operand_pixels(image->held, image->index), count, error);
}
