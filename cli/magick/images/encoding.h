/* How an image is written: ImageMagick's settings and defaults, as the options of gpuimg's formats. */
#pragma once

#include "cli/magick/images/session.h"

/* All that may differ between the images of one command, so that equal encodings can share a recipe. */
typedef struct {
    const Style *style;
    const WriteFormat *format;
    PngKind png;
    int colors;           /* the most in the palette of a PNG or BMP, or 0 for none */
    int quality;          /* 0 for the format's own */
    const char *sampling; /* of a JPEG, or NULL */
    bool is_bmp3, is_progressive, is_animation, is_bitmap;
    Size screen; /* of an animation; zeros for each image's own virtual canvas */
} Encoding;

/* `name` gives the format, or else the first image's own file does. */
Status choose_encoding(ImageList list, const FileName *name, const Style *style, Encoding *encoding,
                       Error *error);
/* Has the encoder do the work of a -colors, or returns false if the file would then be another. */
bool take_over_palette(Encoding *encoding, const Action *action);
/* True if jpeg:extent applies, so that the quality is still to be found. */
bool has_size_limit(const Encoding *encoding);
bool same_encoding(const Encoding *a, const Encoding *b);

/* Writes images that are alike, as evaluate.h has it. */
Status encode_images(Session *session, ImageList alike, const Encoding *encoding, Naming naming,
                     const char *name, Error *error);
