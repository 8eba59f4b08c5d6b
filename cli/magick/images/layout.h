/* Changes which channels an image has. */
#pragma once

#include "cli/magick/images/session.h"
#include "ops/color/gray.h"

Status plan_gray(Plan *plan, Luma luma, Error *error);
/* `colors` is 1 or 3. Alpha is dropped as it is, with nothing laid under it. */
Status plan_channels(Plan *plan, int colors, bool alpha, Error *error);

/* A Performer that drops alpha that is opaque and, if the action `makes_gray`, colour that is gray. */
Status drop_idle_channels(Session *session, const Action *action, Error *error);
