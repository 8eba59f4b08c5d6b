#pragma once

#include "ops/geometry/resize.h"

/* Its parameters are a Size, the box to fit. */
extern const Op thumbnail_op;

Size thumbnail_size(Size box, Size image);

/* To how many eighths a decoder may scale the image first, with no visible change to a thumbnail of `size`. */
int thumbnail_eighths(Size image, Size size);

/* To how many eighths (1, 2, 4 or 8) a decoder may scale an image of size `full`, as stored, if `step` is the
 * first to see it. It is 8 for any op but thumbnail. `orientation` is EXIF's, or 0 to leave the image as it is.
 */
int thumbnail_decoding_eighths(const Step *step, Size full, int orientation);

/* Plans the thumbnail `step`, and the turn that `orientation` asks for, in place of orient_op and the step
 * itself. The plan's shape is what the decoder gives, which may be `full` after all, and its resolution is
 * still that of the full image. A shrunken image is turned last, when it is small. */
Status plan_decoded_thumbnail(Plan *plan, const Step *step, Size full, int orientation, Error *error);
