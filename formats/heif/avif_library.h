/* libavif, loaded on first use. */
#pragma once

#include <avif/avif.h>

#include "ops/core/library.h"

/* clang-format off */
#define AVIF_FUNCTIONS(X) \
    X(avifCropRectConvertCleanApertureBox) X(avifDecoderCreate) X(avifDecoderDestroy) \
    X(avifDecoderNthImage) X(avifDecoderNthImageTiming) X(avifDecoderParse) X(avifDecoderSetIOMemory) \
    X(avifEncoderCreate) X(avifEncoderDestroy) X(avifEncoderWrite) X(avifImageCreate) X(avifImageDestroy) \
    X(avifImageRGBToYUV) X(avifImageSetMetadataExif) X(avifImageSetMetadataXMP) X(avifImageSetProfileICC) \
    X(avifImageYUVToRGB) X(avifResultToString) X(avifRGBImageSetDefaults) X(avifRWDataFree)
/* clang-format on */

extern struct Libavif { AVIF_FUNCTIONS(LIBRARY_POINTER) } libavif;
extern Library avif_library;

/* libavif's most exact words for a failure. */
const char *avif_message(avifResult result, const avifDiagnostics *details);
