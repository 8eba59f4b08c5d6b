/* Reads the images of one input, in any format that we know. */
#pragma once

#include "formats/core/metadata.h"
#include "formats/io/input.h"
#include "ops/engine/rows.h"

typedef struct ReadFormat ReadFormat;

typedef struct {
    int64_t max_pixels;
    bool trust_size; /* believe a small compressed file that declares a huge image */
    bool allow_text; /* take what is in no image format as a list of integers */
} DecodeLimits;

/* Each format's own state starts with this. */
typedef struct Decoder Decoder;
struct Decoder {
    RowReader rows; /* of the current image */
    Metadata metadata;
    const ReadFormat *format;
    const char *format_name; /* as `info` prints it */
    Input *input;
    DecodeLimits limits;
    int64_t images_found;
    Status (*decode_whole)(Decoder *decoder, Error *error);
    uint8_t *whole; /* from malloc() */
};

struct ReadFormat {
    const char *name;
    size_t state_size;
    /* Looks at no more of the input than it must: the rest may not have been sent yet. */
    bool (*recognise)(Input *input);
    /* Optional, for formats of many images: steps past the current one, read or not, and looks for another. */
    Status (*advance)(Decoder *decoder, bool *found, Error *error);
    /* Reads an image's header, calls decoder_set_shape() and sets up `rows`. */
    Status (*open_image)(Decoder *decoder, Error *error);
    /* Optional, before any row is read: scales the image to 1 to 7 eighths, with the sides rounded up. */
    void (*shrink)(Decoder *decoder, int eighths);
    void (*close)(Decoder *decoder); /* optional */
};

Status decoder_open(Input *input, DecodeLimits limits, Decoder **decoder, Error *error);
Status decoder_next_image(Decoder *decoder, bool *found, Error *error);
void decoder_close(Decoder *decoder);

/* Has the image scaled to `eighths` of its size while it is decoded. False if the format cannot. */
bool decoder_shrink(Decoder *decoder, int eighths);

/* For formats, before they allocate: refuses a shape that is past a limit. */
Status decoder_set_shape(Decoder *decoder, Shape shape, Error *error);
/* The same, and refuses a decompression bomb. */
Status decoder_set_compressed_shape(Decoder *decoder, Shape shape, Error *error);

/* For images that cannot be decoded row by row: the first read calls any `decode` to fill `whole`. */
void decoder_read_whole(Decoder *decoder, Status (*decode)(Decoder *decoder, Error *error));
Status decoder_allocate_whole(Decoder *decoder, Error *error);
