/* TIFF, through libtiff. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat tiff_reader;
extern const WriteFormat tiff_writer, bigtiff_writer;
