/* For formats whose library takes a whole image at once. Its rows are gathered in memory first. */
#pragma once

#include "formats/core/encoder.h"

/* Such a format's own state starts with this. */
typedef struct GatherEncoder GatherEncoder;
struct GatherEncoder {
    Encoder base;
    uint8_t *pixels; /* from malloc(); `write_image` may take them over, and leave NULL */
    Status (*write_image)(GatherEncoder *encoder, Error *error);
};

/* For a format's begin_image(): sets up `rows`, and has `write_image` called once they are all there. */
Status gather_image(GatherEncoder *encoder, Status (*write_image)(GatherEncoder *encoder, Error *error),
                    Error *error);
/* A format's close(), or part of it. */
void gather_close(Encoder *encoder);

/* A fit() for the formats whose libraries take only RGBA of 8 bits. */
Shape fit_rgba8(Shape picture);
