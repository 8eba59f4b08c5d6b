/* Lays one image of the list on another, as -compose says. */
#pragma once

#include "cli/magick/images/session.h"

/* Adds a step that lays something without a profile on the image. The image's own is hidden meanwhile, since
 * ImageMagick mixes samples as they are. */
Status plan_mixing(Plan *plan, Step step, Error *error);

/* Refuses a -compose that is only for a canvas. */
Status check_blend(const Action *action, Error *error);

/* Lays image `index` of the list on the first, by the action's geometry and gravity. Both stay in the list. */
Status add_overlay(Session *session, int64_t index, Action action, Error *error);

/* The Performer of -composite, which is also the work of the command of that name. */
Status composite_list(Session *session, const Action *action, Error *error);
