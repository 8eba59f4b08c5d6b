/* Outside `magick` itself, operators may come before their images. */
#pragma once

#include "cli/magick/action.h"

/* Moves such operators to the place where ImageMagick would run them. */
Status put_inputs_first(MagickCommand command, Action *actions, int count, Error *error);
