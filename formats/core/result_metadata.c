#include "formats/core/result_metadata.h"

#include <string.h>

static bool profile_fits(const Bytes *icc, const Shape *shape) {
    enum { ICC_HEADER_SIZE = 128, ICC_COLOR_SPACE_AT = 16 };
    return icc->size >= ICC_HEADER_SIZE &&
           memcmp(icc->data + ICC_COLOR_SPACE_AT, color_channels(shape) == 3 ? "RGB " : "GRAY", 4) == 0;
}

static bool is_plausible(double dpi) {
    return dpi >= .5 && dpi < 5e7; /* PNG's pixels a metre must fit 31 bits */
}

void keep_result_metadata(Metadata *metadata, const Shape *shape) {
    if (!profile_fits(&metadata->icc, shape)) bytes_free(&metadata->icc);
    if (!is_plausible(metadata->x_dpi) || !is_plausible(metadata->y_dpi)) metadata->x_dpi = metadata->y_dpi = 0;
    bytes_free(&metadata->exif);
    bytes_free(&metadata->xmp);
    metadata->orientation = 0;
}
