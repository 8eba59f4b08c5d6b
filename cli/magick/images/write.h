/* Writes the current list, under ImageMagick's names. */
#pragma once

#include "cli/magick/images/session.h"

/* The Performer of the last name of a command. */
Status write_list(Session *session, const Action *action, Error *error);
/* The same for -write, after which the images are still needed. */
Status write_and_keep(Session *session, const Action *action, Error *error);

/* Writes a text to a file or "-", and frees it. */
Status write_text(const char *path, Bytes *text, Error *error);
