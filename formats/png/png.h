/* PNG: read by libpng, written with libdeflate. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat png_reader;
extern const WriteFormat png_writer;

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
enum { PNG_SIGNATURE_SIZE = 8 };
