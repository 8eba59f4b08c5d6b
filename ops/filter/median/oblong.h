/* The median of any small rectangle, for the windows that are not squares with an odd side. The median is the
 * greatest value that has at most half of the samples below it, so counting finds its bits from the top down.
 */
#pragma once

#include "ops/filter/median.h"

enum { MAX_OBLONG_AREA = 4096 };

/* Its parameter is the window's Size. An even side has its extra pixel above or to the left. */
extern const Op oblong_median_op;

SHARED_FN uint32_t highest_sample_bit(const Shape *shape) {
    return shape->type == SAMPLE_U16 ? 0x8000 : 0x80;
}
