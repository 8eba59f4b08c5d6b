/* Finds the resize that a JPEG's decoder can start, by shrinking the image as it decodes it. */
#pragma once

#include "cli/magick/images/session.h"
#include "ops/geometry/thumbnail.h"

typedef struct {
    int link_number;    /* the `length` of the link that it replaces; 0 if there is no such resize */
    bool turns_upright; /* an -auto-orient comes before it */
    ThumbnailParams params;
} EarlyResize;

/* A resize that it finds also does the work of a jpeg:size before it. */
EarlyResize find_early_resize(const ListedImage *image);
/* For two images with the same actions. */
bool same_early_resize(const EarlyResize *a, const EarlyResize *b);
