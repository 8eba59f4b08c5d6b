/* Makes the chunks of a PNG file. */
#pragma once

#include "formats/palette/quantize.h"
#include "formats/png/png_piece.h"
#include "ops/core/metadata.h"

void png_append_chunk(Bytes *out, const char *type, const void *data, size_t size);

/* Appends all that stands before the pixels, from the signature on. The palette may be empty. */
void png_append_header(Bytes *out, const PngLayout *layout, const Palette *palette, const Metadata *metadata,
                       bool is_interlaced);
