/* What travels with an image besides its pixels. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/engine/plan.h"

typedef struct {
    const uint8_t *icc; /* owned by the decoder; NULL for none */
    size_t icc_size;
    double x_dpi, y_dpi; /* 0 for unknown */
    int orientation;     /* as in EXIF; 0 for unknown */
} Metadata;

#define CM_PER_INCH 2.54
#define METRES_PER_INCH .0254

/* What still applies to a plan's result: the resolution follows scaling and turning, so that the physical size
 * holds, and a profile goes when the image leaves its colour space. */
Metadata metadata_after(Metadata before, const Plan *plan);
