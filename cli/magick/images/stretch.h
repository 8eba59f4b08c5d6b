/* Stretches an image's contrast by the histogram of its intensity, with one curve for all channels. */
#pragma once

#include "cli/magick/action.h"

/* A survey whose result is that histogram. */
extern const Op intensity_histogram_op;
/* Its parameter is the Numbers of -contrast-stretch. */
extern const Op stretch_op;

/* Makes gray of maxval 1 as ImageMagick does: it normalizes first, so that a dark or faint scan stays legible.
 */
Status plan_black_and_white(Plan *plan, Error *error);
