/* Lays one image of the list on another, as -compose says. */
#pragma once

#include "cli/magick/images/session.h"

/* Refuses a -compose that cannot lay an image on a canvas. */
Status check_canvas_blend(const Action *action, Error *error);
/* As add_action(), for an action that calls plan_on_canvas(). */
Status add_canvas(Session *session, ListedImage *image, const Action *action, Error *error);

/* Lays image `index` of the list on the first, by the action's geometry and gravity. Both stay in the list. */
Status add_overlay(Session *session, int64_t index, Action action, Error *error);

/* The Performer of -composite, which is also the work of the command of that name. */
Status composite_list(Session *session, const Action *action, Error *error);
