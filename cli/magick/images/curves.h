/* What the operators for tone share. */
#pragma once

#include "cli/magick/action.h"

/* Adds a step that maps each sample. ImageMagick's curves change alpha too, unless -channel leaves it out. */
Status add_curve(Plan *plan, const Action *action, Step step, Error *error);
/* Makes colour gray in 16 bits, since ImageMagick does not round an intensity to the image's depth. */
Status plan_intensity(Plan *plan, Error *error);
