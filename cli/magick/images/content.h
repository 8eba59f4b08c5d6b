/* What an image's pixels are like, whatever channels it has. */
#pragma once

#include "cli/magick/images/session.h"

typedef struct {
    bool is_gray, is_bilevel, is_opaque; /* only a gray image counts as bilevel */
} Content;

/* It holds the image. */
Status examine_image(Session *session, ListedImage *image, Content *content, Error *error);
/* Counts the different pixels. It holds the image. */
Status count_image_colors(Session *session, ListedImage *image, int64_t *count, Error *error);
