/* Finds the resize that a JPEG's decoder can start, by shrinking the image as it decodes it. */
#pragma once

#include "cli/magick/images/session.h"
#include "ops/geometry/thumbnail.h"

typedef struct {
    int link_number;    /* the `length` of the link that it replaces; 0 if there is no such resize */
    bool turns_upright; /* an -auto-orient comes before it */
    ThumbnailParams params;
} EarlyResize;

EarlyResize find_early_resize(const ListedImage *image);
