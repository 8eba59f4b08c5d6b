/* Stacks whose planes lie end to end after a single directory, as ImageJ, tifffile and MetaMorph write them. */
#pragma once

#include "formats/tiff/tiff_fields.h"
#include "formats/tiff/tiff_page.h"

/* Returns how many planes a file says that it holds, if it is such a stack, and otherwise 0.
 * libtiff must be at the file's first directory, which `page` describes. */
int64_t tiff_stack_planes(TIFF *tiff, const TiffSource *source, const TiffPage *page);
