/* The profile, EXIF and XMP data of a JPEG XL file. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/io/byte_order.h"
#include "formats/jxl/jxl_library.h"

/* Takes the EXIF and XMP boxes, which may follow the pixels, in a pass of its own over the file. It stops at
 * damage without a word, and leaves out a box that unpacks to more than 16 MiB. */
void jxl_read_boxes(FileView file, Metadata *metadata);

/* Called at the event JXL_DEC_COLOR_ENCODING: settles the colour space of the pixels that `jxl` will give, and
 * puts its profile in `icc` unless it is sRGB. It warns through `decoder` of a high dynamic range. */
Status jxl_read_profile(Decoder *decoder, JxlDecoder *jxl, const JxlBasicInfo *info, Bytes *icc, Error *error);
