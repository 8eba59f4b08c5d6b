/* How one TIFF page stores its pixels. */
#pragma once

#include "formats/tiff/tiff_library.h"
#include "ops/core/image.h"

enum { TIFF_MAX_SAMPLES = 5 /* CMYK and alpha */ };

typedef struct {
    Shape shape; /* of the image that we make of it */
    uint16_t bits, samples, photometric, compression;
    uint32_t stored_maxval;
    bool tiled, planar, premultiplied;
    bool needs_rgba_reader;             /* YCbCr and the like, which libtiff converts whole */
    uint32_t block_width, block_height; /* of a strip or a tile */
    const uint16_t *palette[3];         /* libtiff's own, until it leaves the page */
    int palette_shift;
} TiffPage;

/* Describes libtiff's current page, or refuses one that we cannot read. With `wants_indices`, a palette image
 * is gray, and its samples are the indices. */
Status tiff_page_describe(TIFF *tiff, bool wants_indices, TiffPage *page, Error *error);

/* Whether the current page is a camera's undeveloped picture, or the preview in front of one. */
bool tiff_is_camera_raw(TIFF *tiff);

static inline int tiff_page_planes(const TiffPage *page) {
    return page->planar ? page->samples : 1;
}

/* Returns the bytes in a row of a strip or tile. */
static inline int64_t tiff_page_block_stride(const TiffPage *page) {
    return ceil_div((int64_t)page->block_width * (page->planar ? 1 : page->samples) * page->bits, 8);
}

/* Returns the bytes in all strips of an uncompressed page. */
static inline int64_t tiff_page_stored_bytes(const TiffPage *page) {
    return tiff_page_block_stride(page) * page->shape.height * tiff_page_planes(page);
}
