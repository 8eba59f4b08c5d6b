/* Fills in the number and the escapes of an output's name. The results end with a zero. */
#pragma once

#include "cli/magick/images/session.h"

bool is_numbered(const FileName *file);
bool has_name_escape(const FileName *file);

/* Makes `name` that of one of several images, with its escapes still in it. */
void name_image(const FileName *file, int64_t scene, Bytes *name);
/* Appends `path` with what -set has given the image in place of each escape. */
Status fill_in_notes(const char *path, const ListedImage *image, Bytes *name, Error *error);
