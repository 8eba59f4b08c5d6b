/* libjxl, loaded on first use, and what its reader and writer share. */
#pragma once

#include <jxl/decode.h>
#include <jxl/encode.h>
#include <jxl/version.h>

#include "ops/core/image.h"
#include "ops/core/library.h"

/* clang-format off */
#define JXL_FUNCTIONS(X) \
    X(JxlColorEncodingSetToSRGB) X(JxlDecoderCloseInput) X(JxlDecoderCreate) X(JxlDecoderDestroy) \
    X(JxlDecoderGetBasicInfo) X(JxlDecoderGetBoxType) X(JxlDecoderGetColorAsEncodedProfile) \
    X(JxlDecoderGetColorAsICCProfile) X(JxlDecoderGetExtraChannelInfo) X(JxlDecoderGetFrameHeader) \
    X(JxlDecoderGetICCProfileSize) X(JxlDecoderProcessInput) X(JxlDecoderReleaseBoxBuffer) \
    X(JxlDecoderSetBoxBuffer) X(JxlDecoderSetDecompressBoxes) X(JxlDecoderSetImageOutBuffer) \
    X(JxlDecoderSetInput) X(JxlDecoderSetKeepOrientation) X(JxlDecoderSetParallelRunner) \
    X(JxlDecoderSetPreferredColorProfile) X(JxlDecoderSetUnpremultiplyAlpha) X(JxlDecoderSubscribeEvents) \
    X(JxlEncoderAddBox) X(JxlEncoderAddImageFrame) X(JxlEncoderCloseInput) X(JxlEncoderCreate) \
    X(JxlEncoderDestroy) X(JxlEncoderFrameSettingsCreate) X(JxlEncoderFrameSettingsSetOption) \
    X(JxlEncoderInitBasicInfo) X(JxlEncoderProcessOutput) X(JxlEncoderSetBasicInfo) \
    X(JxlEncoderSetColorEncoding) X(JxlEncoderSetFrameDistance) X(JxlEncoderSetFrameLossless) \
    X(JxlEncoderSetICCProfile) X(JxlEncoderSetParallelRunner) X(JxlEncoderUseBoxes)
/* clang-format on */

extern struct Libjxl { JXL_FUNCTIONS(LIBRARY_POINTER) } libjxl;
extern Library jxl_library;

/* A JxlParallelRunner on our own pool of threads. `most_threads` points to an int. */
JxlParallelRetCode jxl_run_on_pool(void *most_threads, void *state, JxlParallelRunInit prepare,
                                   JxlParallelRunFunction task, uint32_t first, uint32_t end);

JxlPixelFormat jxl_pixel_format(const Shape *shape);

/* libjxl's 16-bit samples span their whole range, whatever the file's depth. This rescales them in place, and
 * leaves 8-bit samples alone. */
void jxl_rescale(const Shape *shape, uint8_t *pixels, uint32_t old_maxval, uint32_t new_maxval);
