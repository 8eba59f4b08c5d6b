/* PNG. libpng reads the chunks before the pixels; the pixels go through ISA-L and libdeflate, which are several
 * times as fast as the zlib that libpng would use. */
#pragma once

#include <string.h>

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat png_reader;
extern const WriteFormat png_writer;

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_SIZE = 8 };

/* A chunk is a header of its data's size and its type, then the data, and a checksum of the type and the data.
 */
enum {
    PNG_CHUNK_HEADER = 8,
    PNG_CHUNK_CHECKSUM = 4,
    PNG_CHUNK_OVERHEAD = PNG_CHUNK_HEADER + PNG_CHUNK_CHECKSUM
};

static inline bool png_chunk_is(const uint8_t *header, const char *type) {
    return memcmp(header + 4, type, 4) == 0;
}

/* The name of the text that holds XMP. */
#define PNG_XMP_NAME "XML:com.adobe.xmp"
