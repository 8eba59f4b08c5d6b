/* Reads what a PNG says besides its pixels. */
#pragma once

#include <png.h>

#include "formats/core/decoder.h"

/* Metadata may follow the pixels, though a result's header needs it before them. */
typedef struct {
    Bytes text_chunks; /* whole, for libpng to read as if they came first */
    Bytes exif;
} LateMetadata;

/* With the input at the first IDAT, looks through the rest of the PNG, and uses none of it up. It finds nothing
 * in a pipe. */
void png_find_late_metadata(Input *input, LateMetadata *late);

/* How much text libpng holds. Start with zeros. */
typedef struct {
    int count;
    size_t bytes;
} TextTally;

/* Called between chunks. A small file can hold gigabytes of compressed text, so libpng is made to pass over the
 * rest once it holds enough. */
void png_limit_text(png_structp png, png_infop info, TextTally *held);

/* ImageMagick's virtual canvas is in chunks of its own. The first call comes before libpng reads any. */
void png_ask_for_page(png_structp png);
void png_take_page(png_structp png, png_infop info, Metadata *metadata);

/* Fills in the other metadata from the chunks that libpng has read. */
void png_take_metadata(png_structp png, png_infop info, const LateMetadata *late, Metadata *metadata);
