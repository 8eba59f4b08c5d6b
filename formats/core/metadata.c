#include "formats/core/metadata.h"

#include <string.h>

static bool profile_fits(const Metadata *metadata, const Shape *shape) {
    enum { ICC_HEADER_SIZE = 128, ICC_COLOR_SPACE_AT = 16 };
    return metadata->icc_size >= ICC_HEADER_SIZE &&
           memcmp(metadata->icc + ICC_COLOR_SPACE_AT, color_channels(shape) == 3 ? "RGB " : "GRAY", 4) == 0;
}

static bool is_plausible(double dpi) {
    return dpi >= .5 && dpi < 5e7; /* PNG's pixels a metre must fit 31 bits */
}

Metadata metadata_after(Metadata before, const Plan *plan) {
    Metadata after = {0};
    if (profile_fits(&before, &plan->shape)) after = (Metadata){.icc = before.icc, .icc_size = before.icc_size};
    double x_dpi = before.x_dpi, y_dpi = before.y_dpi;
    for (const Stage *stage = plan->stages; stage < plan->stages + plan->count; stage++) {
        double old_x = x_dpi;
        if (stage->swaps_axes) x_dpi = y_dpi, y_dpi = old_x;
        if (!stage->rescales) continue;
        x_dpi *= (double)stage->out.width / (double)stage->in.width;
        y_dpi *= (double)stage->out.height / (double)stage->in.height;
    }
    if (is_plausible(x_dpi) && is_plausible(y_dpi)) after.x_dpi = x_dpi, after.y_dpi = y_dpi;
    return after;
}
