/* gpuimg magick: the front end for ImageMagick's syntax.
 *
 *     script.h    reads the words into actions, by the tables in words/ and with the parsers in values/
 *     commands/   does the actions, in the way of magick, mogrify, montage and the rest
 *     images/     the list of images that actions work on, and the recipes that make them
 *     escapes/    the % escapes of -format and -label
 */
#pragma once

#include "cli/magick/action.h"

/* Returns the MagickCommand that a program of this path acts as, or UNSET. */
int magick_command_of_link(const char *path);

/* Returns ImageMagick's exit status. The error's cause is empty if there is nothing more to say. */
Status run_magick(MagickCommand command, int count, char *const *words, Error *error);
