/* The name and the format of one result, from its target and its input. */
#pragma once

#include "cli/run/files/inputs.h"
#include "cli/run/files/target.h"

/* True if the name depends on the image, and so is not known before the work. */
bool name_needs_image(const Target *target);
/* True if each image gets a file of its own. */
bool name_is_numbered(const Target *target);

/* Replaces `path` with a C string. `number` and `shape` are the image's, and matter only if the name needs
 * them. */
Status result_path(const Target *target, InputFile input, int64_t number, const Shape *shape, Bytes *path,
                   Error *error);

/* Gives the format for an input whose content is in the format `content`. It fails if the input is to be
 * replaced and we cannot write that format. */
Status result_format(const Target *target, InputFile input, const char *content, const WriteFormat **format,
                     Error *error);

/* Replaces `folder` with the one that holds all of the target's results, as a C string; "" if there is none. */
void result_folder(const Target *target, Bytes *folder);
