#pragma once

#include "ops/core/metadata.h"

/* Takes the orientation, and the resolution if none is known yet, from EXIF data that starts at its TIFF
 * header. Damaged data is passed over, as viewers do. */
void exif_read(const uint8_t *data, size_t size, Metadata *metadata);
