/* libtiff, loaded on first use: linking it and its dozen dependencies would double every command's start-up. */
#pragma once

#include <tiffio.h>

#include "ops/core/library.h"

/* clang-format off */
#define LIBTIFF_FUNCTIONS(X) \
    X(TIFFCleanup) X(TIFFClientOpen) X(TIFFCurrentDirOffset) X(TIFFFdOpen) X(TIFFFieldDataType) \
    X(TIFFFindField) X(TIFFGetField) \
    X(TIFFGetFieldDefaulted) X(TIFFGetStrileOffset) X(TIFFIsBigEndian) X(TIFFIsBigTIFF) X(TIFFIsTiled) \
    X(TIFFLastDirectory) X(TIFFMergeFieldInfo) X(TIFFNumberOfDirectories) X(TIFFReadDirectory) \
    X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile) X(TIFFReadRGBAImageOriented) X(TIFFRewriteDirectory) \
    X(TIFFSetDirectory) X(TIFFSetErrorHandler) X(TIFFSetField) X(TIFFSetWarningHandler) X(TIFFUnsetField) \
    X(TIFFWriteDirectory) X(TIFFWriteEncodedStrip) X(TIFFWriteRawStrip)
/* clang-format on */

extern struct Libtiff { LIBTIFF_FUNCTIONS(LIBRARY_POINTER) } libtiff;

Status libtiff_load(Error *error);

/* Returns libtiff's last error on this thread. */
const char *libtiff_message(void);

/* libtiff carries on after some damage, such as bad JPEG or fax data or too few offsets of strips.
 * Returns the first such complaint on
 * this thread since the last call, or NULL. The text lasts until libtiff is next called. */
const char *libtiff_take_damage(void);
