/* How one TIFF page stores its pixels, and how they become ours. */
#pragma once

#include "formats/tiff/tiff_library.h"

#if HAVE_TIFF
typedef struct {
    Shape shape;
    uint16_t bits, samples, photometric;
    uint32_t stored_maxval;
    bool tiled, planar, premultiplied;
    bool needs_rgba_reader;             /* YCbCr, Lab and the like, which libtiff converts whole */
    uint32_t block_width, block_height; /* of a strip or a tile */
    const uint16_t *palette[3];
    int palette_shift;
} TiffPage;

Status tiff_page_describe(TIFF *tiff, TiffPage *page, Error *error);

/* Bytes in a row of a strip or tile. */
int64_t tiff_page_block_stride(const TiffPage *page);

/* Converts `width` pixels. `planes` holds a row of each plane of a planar page, or else the one row. */
void tiff_page_convert(const TiffPage *page, const uint8_t *const *planes, int64_t width, uint8_t *out);

enum { TIFF_MAX_SAMPLES = 5 /* CMYK and alpha */ };
#endif
