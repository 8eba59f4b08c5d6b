/* giflib, loaded on first use, and what its reader and writer both know of the format. */
#pragma once

#include <gif_lib.h>

#include "ops/core/library.h"

/* clang-format off */
#define GIFLIB_FUNCTIONS(X) \
    X(DGifCloseFile) X(DGifExtensionToGCB) X(DGifGetExtension) X(DGifGetExtensionNext) \
    X(DGifGetImageHeader) X(DGifGetLine) X(DGifOpen) X(EGifCloseFile) X(EGifGCBToExtension) X(EGifOpen) \
    X(EGifPutExtension) X(EGifPutExtensionBlock) X(EGifPutExtensionLeader) X(EGifPutExtensionTrailer) \
    X(EGifPutImageDesc) X(EGifPutLine) X(EGifPutScreenDesc) X(EGifSetGifVersion) X(GifBitSize)
/* clang-format on */

extern struct Giflib { GIFLIB_FUNCTIONS(LIBRARY_POINTER) } giflib;
extern Library gif_library;

/* The extension of this name makes an animation repeat. Its next block is a 1 and then, in two bytes, how many
 * more times the animation plays, with 0 for ever. */
#define GIF_LOOP_NAME "NETSCAPE2.0"
enum { GIF_LOOP_NAME_SIZE = 11, GIF_LOOP_BLOCK_SIZE = 3 };

/* An interlaced frame holds its rows in these four passes. */
static const struct { int first, step; } gif_passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};

enum { GIF_TICK_MS = 10 }; /* the unit of delays */
