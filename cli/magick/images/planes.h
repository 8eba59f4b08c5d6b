/* Takes an image apart into gray planes, one for each channel, and puts it together again. */
#pragma once

#include "cli/magick/images/session.h"

typedef struct {
    ListedImage at[MAX_CHANNELS];
    int count, colors;
} Planes;

/* It holds the image, in an operand of its own. */
Status split_image(Session *session, ListedImage *image, Planes *planes, Error *error);
/* Makes the planes the pixels of the image that was split, which keeps its metadata. */
Status join_planes(Session *session, Planes *planes, ListedImage *image, Error *error);

/* True if the style's -channel includes that plane. */
bool is_chosen(const Planes *planes, int index, const Style *style);

/* Performers for actions that obey -channel. They differ in when they need no planes, besides the default. */

/* For a curve that is the same whatever the image holds, whose planner knows whether to leave out alpha. */
Status perform_curve(Session *session, const Action *action, Error *error);
/* For a filter, which treats all channels alike. */
Status perform_filter(Session *session, const Action *action, Error *error);
/* For a curve that is taken from the image, so that each chosen channel gets its own. */
Status perform_on_planes(Session *session, const Action *action, Error *error);
