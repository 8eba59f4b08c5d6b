/* Plans the mixing of two images, as -compose says. */
#pragma once

#include "cli/magick/action.h"

/* Adds a step that lays something without a profile on the image. The image's own is hidden meanwhile, since
 * ImageMagick mixes samples as they are. */
Status plan_mixing(Plan *plan, Step step, Error *error);

/* Lays the action's overlay on the image, with its top left corner `at` that place. */
Status plan_blend(Plan *plan, const Action *action, Offset at, Error *error);

/* Multiplies alpha by a percentage. An image without alpha gets it first. */
Status plan_fade(Plan *plan, double percent, Error *error);
/* Makes each pixel opaque or transparent, whichever it is nearer to. */
Status plan_hard_alpha(Plan *plan, Error *error);
