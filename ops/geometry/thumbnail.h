/* thumbnail: a resize that a decoder may start. */
#pragma once

#include "ops/geometry/resize.h"

/* The fit is taken as it stands: it is the parser that makes a plain WxH shrink only. */
typedef struct {
    ResizeParams resize;
    bool cover;      /* the fit's box is covered, and the result cropped to it */
    Gravity gravity; /* the part that is then kept */
    bool keeps_dpi;  /* the resolution stays, and so the physical size does not */
} ThumbnailParams;

extern const Op thumbnail_op;

/* To how many eighths (1, 2, 4 or 8) a decoder may scale an image of size `full`, as stored, if `step` is the
 * first to see it. It is 8 for any op but thumbnail. `orientation` is EXIF's, or 0 to leave the image as it is.
 */
int thumbnail_decoding_eighths(const Step *step, Size full, int orientation);

/* Plans the thumbnail `step`, and the turn that `orientation` asks for, in place of orient_op and the step
 * itself. The plan's shape is what the decoder gives, which may be `full` after all, and its resolution is
 * still that of the full image. A shrunken image is turned last, when it is small. */
Status plan_decoded_thumbnail(Plan *plan, const Step *step, Size full, int orientation, Error *error);
