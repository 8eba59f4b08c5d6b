#pragma once

#include "cli/native/command.h"
#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

/* Adds to `plan` what turns the input upright, the command's steps, and what makes the result fit `format`,
 * which may be NULL. */
Status plan_command(const Command *command, int orientation, const WriteFormat *format, Plan *plan,
                    Error *error);

/* The same for the current image of `decoder`, which is NULL before a source. It may have the decoder shrink
 * the image. */
Status plan_image(const Command *command, Decoder *decoder, const WriteFormat *format, Plan *plan,
                  Error *error);
