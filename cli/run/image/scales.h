/* Hands one image of an input to the nodes that read it. A thumbnail may have the decoder shrink the image, so
 * the readers are grouped by the scale that they want, and the image is decoded once for each group. */
#pragma once

#include "cli/run/image/branch_state.h"

/* For the decoder's current image. */
Status run_decoded_image(Image *image, Decoder *decoder, Error *error);

/* For an image that has been read, at its full size, into host memory. */
Status run_held_image(Image *image, const Shape *shape, const Metadata *metadata, const Buffer *pixels,
                      Error *error);
