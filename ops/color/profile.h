/* Converts a picture's colours from its embedded profile to another. A picture counts as sRGB if it has no
 * profile, or one for other channels than its own. */
#pragma once

#include "ops/engine/plan.h"

typedef struct {
    const char *name; /* srgb, p3, or a file */
    bool allows_cmyk; /* for a caller that hands such a profile to a decoder, and does not plan this op */
    Bytes icc;        /* prepared */
} ProfileParams;

/* The result has the new profile, and is gray or RGB as that is. */
extern const Op profile_op;

/* Adds the stages that bring the plan's picture to `icc`, or to sRGB if that is not for `color_channels`
 * channels. A gray picture may become RGB. If a profile is damaged the colours stay, as viewers ignore it too.
 */
Status plan_match_profile(Plan *plan, const Bytes *icc, int color_channels, Error *error);

/* A step without parameters, for a result that will lose its profile: it brings the colours to sRGB. */
extern const Op untag_op;
