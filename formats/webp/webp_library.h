/* The three parts of libwebp, loaded on first use. The names that end in Internal are what the inline functions
 * of its headers call, with the version of the header as the last argument. */
#pragma once

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "ops/core/library.h"

/* clang-format off */
#define WEBP_FUNCTIONS(X) \
    X(WebPConfigInitInternal) X(WebPConfigLosslessPreset) X(WebPDecode) X(WebPEncode) X(WebPFree) \
    X(WebPGetFeaturesInternal) X(WebPInitDecoderConfigInternal) X(WebPPictureFree) X(WebPPictureImportRGB) \
    X(WebPPictureImportRGBA) X(WebPPictureInitInternal)

#define WEBP_DEMUX_FUNCTIONS(X) \
    X(WebPAnimDecoderDelete) X(WebPAnimDecoderGetNext) X(WebPAnimDecoderNewInternal) X(WebPDemuxDelete) \
    X(WebPDemuxGetChunk) X(WebPDemuxGetFrame) X(WebPDemuxGetI) X(WebPDemuxInternal) \
    X(WebPDemuxReleaseChunkIterator) X(WebPDemuxReleaseIterator)

#define WEBP_MUX_FUNCTIONS(X) \
    X(WebPMuxAssemble) X(WebPMuxDelete) X(WebPMuxPushFrame) X(WebPMuxSetAnimationParams) X(WebPMuxSetChunk) \
    X(WebPNewInternal)
/* clang-format on */

extern struct Libwebp { WEBP_FUNCTIONS(LIBRARY_POINTER) } libwebp;
extern struct LibwebpDemux { WEBP_DEMUX_FUNCTIONS(LIBRARY_POINTER) } libwebp_demux;
extern struct LibwebpMux { WEBP_MUX_FUNCTIONS(LIBRARY_POINTER) } libwebp_mux;

extern Library webp_library, webp_demux_library, webp_mux_library;
