/* The samples of P1, P2 and P3. libnetpbm's reader refuses a last number with no newline and takes 0.25 for
 * two samples, so this one is ours. */
#pragma once

#include "formats/io/input.h"
#include "ops/core/image.h"

/* `pixels` may be NULL, to check and skip. */
Status netpbm_read_plain(Input *input, const Shape *shape, bool bits, RowRange rows, uint8_t *pixels,
                         Error *error);

/* Steps over white space and comments, and shows the byte after them. */
int netpbm_skip_blanks(Input *input);
