/* Adds inputs to the list. Only their headers are read. */
#pragma once

#include "cli/magick/images/session.h"

/* The Performer of an input's name. */
Status read_images(Session *session, const Action *action, Error *error);

/* Gives a frame the action's `count` as its delay, in milliseconds. */
Status plan_delay(Plan *plan, const Action *action, Error *error);

/* Replaces the image's comment with what `pattern` gives for it. */
Status set_comment(Session *session, ListedImage *image, const char *pattern, const Style *style, Error *error);

typedef Status (*FileVisitor)(void *context, const Action *file, Error *error);

/* Calls `visit` with a copy of the action for each file that its name stands for: a pattern's matches, in
 * order, or else the one name. It stops at the first failure. */
Status for_each_file(Session *session, const Action *action, FileVisitor visit, void *context, Error *error);
