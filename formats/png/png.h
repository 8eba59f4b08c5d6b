/* PNG. libpng reads the chunks before the pixels; the pixels go through ISA-L and libdeflate, which are several
 * times as fast as the zlib that libpng would use. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat png_reader;
extern const WriteFormat png_writer;

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_SIZE = 8 };

/* The keyword of the iTXt chunk that holds XMP, and the five zeros that say uncompressed and in no language. */
#define PNG_XMP_LABEL "XML:com.adobe.xmp\0\0\0\0"
