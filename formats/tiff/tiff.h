/* TIFF, through libtiff. It is built in where libtiff's header is found, unless NO_TIFF is defined. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

#if __has_include(<tiffio.h>) && !defined(NO_TIFF)
#define HAVE_TIFF 1
extern const ReadFormat tiff_reader;
extern const WriteFormat tiff_writer, bigtiff_writer;
#else
#define HAVE_TIFF 0
#endif
