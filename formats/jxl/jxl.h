/* JPEG XL, through libjxl. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat jxl_reader;
extern const WriteFormat jxl_writer;
