/* WebP, still and animated, through libwebp. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat webp_reader;
extern const WriteFormat webp_writer;
