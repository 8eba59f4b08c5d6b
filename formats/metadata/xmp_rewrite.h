/* Makes an input's XMP data true of a result. */
#pragma once

#include "ops/core/metadata.h"

/* Leaves in `metadata->xmp` the properties that the KEEP_ bits ask for, or nothing if there are none. Those
 * that describe the old file, such as its size, orientation and previews, always go. Data that is not
 * well-formed XML cannot be searched for a position, so it goes whole, and `is_damaged` is set.
 * It fails if Expat is missing or memory runs out. */
Status xmp_rewrite(Metadata *metadata, unsigned keep, bool *is_damaged, Error *error);
