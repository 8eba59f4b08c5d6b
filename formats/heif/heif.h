/* Images in the HEIF container: AVIF through libavif, and HEIC through libheif. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat avif_reader, heic_reader;
extern const WriteFormat avif_writer;
