/* TGA is stored bottom row first, so the image is gathered before it is written. */
#include <stb/stb_image_write.h>

#include "formats/stb/stb_write.h"

static Status write_image(GatherEncoder *encoder, Error *error) {
    const Shape *shape = &encoder->base.shape;
    Bytes file = {0};
    stbi_write_tga_to_func(stb_append, &file, (int)shape->width, (int)shape->height, shape->channels,
                           encoder->pixels);
    return output_write_and_free(encoder->base.output, &file, error);
}

static Status begin_image(Encoder *base, Error *error) {
    return stb_gather_image((GatherEncoder *)base, write_image, error);
}

const WriteFormat tga_writer = {
    .name = "tga",
    .state_size = sizeof(GatherEncoder),
    .max_side = UINT16_MAX,
    .fit = fit_eight_bits,
    .begin_image = begin_image,
    .close = gather_close,
};
