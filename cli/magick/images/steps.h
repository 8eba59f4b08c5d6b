/* The two ops that put the list's images into a recipe. Neither has pixel code: they plan other ops. */
#pragma once

#include "cli/magick/action.h"

/* Does one action. Its parameter is the Action. */
extern const Op action_op;

typedef struct {
    int64_t first, count;
} HeldRange;

/* A collector that gives some of its operand's images again, unchanged. Its parameter is a HeldRange. */
extern const Op held_op;

/* ImageMagick's virtual canvas and the image's place on it. A side that +repage has cleared is the image's. */
Rectangle page_of(const Metadata *metadata, Size image);

/* Scales the virtual canvas as the image was scaled, from the size `before`. */
void scale_page(Plan *plan, Size before);

/* Makes the action's `text` the image's only comment. */
Status plan_comment(Plan *plan, const Action *action, Error *error);
