/* libtiff, loaded on first use: linking it and its dozen dependencies would double every command's start-up. */
#pragma once

#include "formats/tiff/tiff.h"

#if HAVE_TIFF
#include <tiffio.h>

#define LIBTIFF_FUNCTIONS(X)                                                                                   \
    X(Cleanup)                                                                                                 \
    X(ClientOpen)                                                                                              \
    X(FdOpen)                                                                                                  \
    X(GetField)                                                                                                \
    X(GetFieldDefaulted)                                                                                       \
    X(IsTiled)                                                                                                 \
    X(LastDirectory)                                                                                           \
    X(ReadDirectory)                                                                                           \
    X(ReadEncodedStrip)                                                                                        \
    X(ReadEncodedTile)                                                                                         \
    X(ReadRGBAImageOriented)                                                                                   \
    X(SetErrorHandler)                                                                                         \
    X(SetField)                                                                                                \
    X(SetWarningHandler)                                                                                       \
    X(WriteDirectory)                                                                                          \
    X(WriteRawStrip)

#define LIBTIFF_MEMBER(name) __typeof__(TIFF##name) *(name);
extern struct Libtiff { LIBTIFF_FUNCTIONS(LIBTIFF_MEMBER) } libtiff;

Status libtiff_load(Error *error);

/* The last error on this thread. */
const char *libtiff_message(void);
#endif
