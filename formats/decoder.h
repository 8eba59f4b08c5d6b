/* Reads the images of one input, in any format that we know. */
#pragma once

#include "formats/input.h"
#include "ops/core/rows.h"

typedef struct ReadFormat ReadFormat;

/* Each format's own state starts with this. */
typedef struct {
    RowReader rows; /* of the current image */
    const ReadFormat *format;
    const char *format_name; /* as `info` prints it */
    Input *input;
    int64_t max_pixels;
    int64_t images_found;
} Decoder;

struct ReadFormat {
    const char *name;
    size_t state_size;
    /* Looks at no more of the input than it must: the rest may not have been sent yet. */
    bool (*recognise)(Input *input);
    /* Optional, for formats of many images: steps past the current one, read or not, and looks for another. */
    Status (*advance)(Decoder *decoder, bool *found, Error *error);
    /* Reads an image's header, calls decoder_set_shape() and sets up `rows`. */
    Status (*open_image)(Decoder *decoder, Error *error);
    void (*close)(Decoder *decoder); /* optional */
};

Status decoder_open(Input *input, int64_t max_pixels, Decoder **decoder, Error *error);
Status decoder_next_image(Decoder *decoder, bool *found, Error *error);
void decoder_close(Decoder *decoder);

/* For formats, before they allocate: refuses a shape that is past a limit. */
Status decoder_set_shape(Decoder *decoder, Shape shape, Error *error);
