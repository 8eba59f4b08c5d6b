/* Tells the quality setting that a JPEG was written with. */
#pragma once

#include "ops/core/metadata.h"

/* Returns the quality, from 1 to 100, whose standard tables are nearest to the file's in their sum. It is exact
 * for a file that libjpeg wrote, and 0 for an image from another format. A gray file has no chroma. */
int jpeg_estimate_quality(const JpegChannel channels[3], bool has_chroma);
