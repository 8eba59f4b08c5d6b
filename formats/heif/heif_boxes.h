/* The outermost boxes of a HEIF file, which say what it holds and whether it is all there. */
#pragma once

#include "formats/core/canvas.h"

/* Whether the file claims to be one of `brands`, which are four letters each with nothing between them. */
bool heif_has_brand(Input *input, const char *brands);

/* As canvas_view_file(), and refuses a file that is cut short. `part` names its data in the message. */
Status heif_view_file(CanvasDecoder *decoder, const char *part, FileView *file, Error *error);
