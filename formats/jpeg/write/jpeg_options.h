/* The options of JPEG output, and the libjpeg settings that they come to. */
#pragma once

#include "formats/jpeg/jpeg_errors.h"
#include "ops/core/image.h"
#include "ops/core/metadata.h"
#include "ops/core/option.h"

typedef enum { CHROMA_444, CHROMA_422, CHROMA_420, CHROMA_BY_QUALITY } Subsampling;

enum { QUALITY_OF_INPUT = 0 };

typedef struct {
    int quality;     /* 1 to 100, or QUALITY_OF_INPUT */
    int subsampling; /* a Subsampling */
    bool progressive, optimize;
} JpegParams;

extern const Option jpeg_options[];
extern const JpegParams jpeg_defaults;

/* Sets up a created object for a picture of this shape. It must run below a JPEG_CATCH. */
void jpeg_configure(struct jpeg_compress_struct *jpeg, const JpegParams *params, const Shape *shape,
                    const Metadata *metadata);
