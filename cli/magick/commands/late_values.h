/* Words whose values have escapes, as in -extent '%[fx:max(w,h)]x%[fx:max(w,h)]'. */
#pragma once

#include "cli/magick/images/session.h"
#include "cli/magick/script.h"

/* Fills in the value of the placeholder at `*index`, and reads the script again from there. An operator on
 * single images gets a value for each, and is performed, which advances `*index`. Any other word takes the
 * first image's value. */
Status settle_late_value(Session *session, Script *script, int *index, Error *error);
