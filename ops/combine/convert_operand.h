/* Brings the images of an operand to the channels, maxval and colours of the image that they will join. */
#pragma once

#include "ops/engine/operand.h"

typedef struct {
    Shape layout;         /* it has no fewer channels than the images, unless it drops a channel of data */
    const Bytes *profile; /* the colour profile to convert to, empty for sRGB; NULL to convert no colours */
    bool erases_hidden;   /* colour under an alpha of 0 becomes black */
} Conversion;

/* Appends the converted pixels of one image to `pixels`, or nothing if the image is right as it is. */
Status append_converted(const Operand *operand, int64_t index, const Conversion *conversion, Bytes *pixels,
                        Error *error);

/* Points `*operand` at its converted images. They are made once for each conversion, by whichever thread asks
 * first, and are freed with the original. */
Status convert_operand(Operand **operand, const Conversion *conversion, Error *error);
