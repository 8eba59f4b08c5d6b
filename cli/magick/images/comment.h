/* An image's comment, which a JPEG or PNG file holds. */
#pragma once

#include "cli/magick/images/session.h"

/* Replaces the comment with what `pattern` gives for the image. */
Status set_comment(Session *session, ListedImage *image, const char *pattern, const Style *style, Error *error);

/* The planner of the action that set_comment() adds. The comment is the action's `text`. */
Status plan_comment(Plan *plan, const Action *action, Error *error);
