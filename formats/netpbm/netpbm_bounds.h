/* Where a raw Netpbm raster starts and what may follow it.
 *
 * One white-space byte ends a header, and pixels can look like white space. So a header that ends in CRLF or
 * in a space and a newline would shift every pixel. The length of what follows tells which it is. */
#pragma once

#include "formats/io/input.h"

/* What editors and transfers leave after an image. */
bool netpbm_is_padding(int byte);

/* Uses up the header and any line end left over from it. `blank_start` counts the line ends that open the
 * raster all the same. */
Status netpbm_enter_raster(Input *input, size_t header_size, int64_t raster_size, int *blank_start,
                           Error *error);

/* Steps over padding to the next image or the end. Anything else there is an error. */
Status netpbm_leave_raster(Input *input, int blank_start, bool *another, Error *error);

bool netpbm_recognise(Input *input);
