/* Makes an input's EXIF data true of a result. */
#pragma once

#include "ops/core/image.h"
#include "ops/core/metadata.h"

/* Leaves in `metadata->exif` the fields that the KEEP_ bits ask for, or nothing if there are none. With
 * KEEP_EXIF the orientation and resolution become those of `metadata`, and the size that of `shape`. Previews
 * and the maker's private notes always go. It fails if libexif is missing or memory runs out. */
Status exif_rewrite(Metadata *metadata, const Shape *shape, unsigned keep, Error *error);
