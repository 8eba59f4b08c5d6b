#pragma once

#include "ops/geometry/resize.h"

/* Its parameters are a Size, the box to fit. */
extern const Op thumbnail_op;

Size thumbnail_size(Size box, Size image);

/* To how many eighths a decoder may scale the image first, with no visible change to a thumbnail of `size`. */
int thumbnail_eighths(Size image, Size size);
