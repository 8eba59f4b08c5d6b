#include "formats/core/gather.h"

#include <stdlib.h>
#include <string.h>

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    GatherEncoder *encoder = (GatherEncoder *)writer;
    memcpy(encoder->pixels + rows.first * row_bytes(&encoder->base.shape), data, size);
    return STATUS_OK;
}

static Status end_image(RowWriter *writer, Error *error) {
    GatherEncoder *encoder = (GatherEncoder *)writer;
    return encoder->write_image(encoder, error) == STATUS_OK ? STATUS_OK
                                                             : encoder_failed(&encoder->base, error);
}

Status gather_image(GatherEncoder *encoder, Status (*write_image)(GatherEncoder *encoder, Error *error),
                    Error *error) {
    Encoder *base = &encoder->base;
    encoder->write_image = write_image;
    base->rows.any_order = true;
    base->rows.write = write_rows;
    base->rows.end = end_image;
    free(encoder->pixels);
    encoder->pixels = malloc((size_t)image_bytes(&base->shape));
    return encoder->pixels ? STATUS_OK : FAIL_MEMORY(error);
}

void gather_close(Encoder *encoder) {
    free(((GatherEncoder *)encoder)->pixels);
}

Shape fit_rgba8(Shape picture) {
    return picture_shape(picture.width, picture.height, 4, 255);
}
