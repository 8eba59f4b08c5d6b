/* Chooses the metadata that is written with a result. */
#pragma once

#include "ops/core/image.h"
#include "ops/core/metadata.h"

/* Leaves in `metadata` what is kept by default and is still true of a result of this shape: a profile of its
 * colour space, and a resolution that formats can hold. */
void keep_result_metadata(Metadata *metadata, const Shape *shape);
