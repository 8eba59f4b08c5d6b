/* The ImageJ, OME and GeoTIFF tags that `--keep tags` carries from one TIFF to another, in Metadata's `tags`.
 */
#pragma once

#include "formats/tiff/tiff_fields.h"
#include "formats/tiff/tiff_library.h"
#include "ops/core/image.h"
#include "ops/core/metadata.h"

/* Reads the tags of libtiff's current page, which has this shape. `tags` stays empty if there are none.
 * `pages` is the number of images that a description on this page would be true of; 0 has the file's counted.
 */
void tiff_tags_read(TIFF *tiff, const TiffSource *source, const Shape *shape, int64_t pages, Bytes *tags);

/* Returns the value that GDAL gives to pixels that have no data, or 0. */
double tiff_tags_no_data(const Bytes *tags);

/* Sets the tags that are still true of a result on the page that is about to be written. Returns a warning if
 * some are not, and otherwise NULL. `pages` is NULL after the first page. It is set if the tags describe a
 * whole file, to that file's number of pages. */
const char *tiff_tags_set(TIFF *tiff, const Shape *shape, const Metadata *metadata, int64_t *pages);

/* Takes the description of a whole file off its first page, once all pages are written. False if libtiff fails.
 */
bool tiff_tags_withdraw_description(TIFF *tiff);
