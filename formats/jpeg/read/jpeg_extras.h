/* Further pictures that follow a JPEG in its file, as in the Multi-Picture Format (MPO) of stereo cameras. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "formats/jpeg/jpeg_errors.h"

/* Takes an object that has read its header and saved its APP2 markers. True if the file lists another picture
 * that is more than a preview. Editors drop such pictures and leave the list, so it must fit in `file_size`. */
bool jpeg_has_extra_pictures(const struct jpeg_decompress_struct *jpeg, int64_t file_size);
