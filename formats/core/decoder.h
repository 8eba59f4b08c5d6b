/* Reads the images of one input, in any format that we know. */
#pragma once

#include "formats/io/input.h"
#include "ops/engine/op.h"
#include "ops/engine/rows.h"

typedef struct ReadFormat ReadFormat;

typedef struct {
    int64_t max_pixels;
    bool trust_size;  /* believe a small compressed file that declares a huge image */
    bool allow_text;  /* take what is in no image format as a list of integers */
    bool strict;      /* a warning about the file is an error */
    bool stack;       /* the first axis of an npy array counts images */
    bool indices;     /* a palette image gives its indices, as gray */
    bool like_magick; /* an icon gives all its pictures, and a PNG its virtual canvas and any orientation */
    int threads;      /* that a decoder may keep busy; 0 means 1 */
    const Bytes *ink_profile; /* a CMYK profile for a CMYK image that has none, or NULL */
} DecodeLimits;

/* The part of decoding that a card can do: `step` makes the current image from the list that `bytes` reads.
 * Both belong to the decoder. */
typedef struct {
    RowReader *bytes;
    Step step;
} DeviceDecoding;

/* How the file holds an image, where `rows` does not show it. Zeros mean nothing unusual. */
typedef struct {
    const char *compression; /* of a TIFF, as its writer's option names it; NULL for one that it lacks */
    bool is_bitmap;          /* black and white, with one bit a pixel */
    bool is_cmyk, is_interlaced;
    bool counts_per_cm; /* its resolution */
} StoredForm;

/* Each format's own state starts with this. */
typedef struct Decoder Decoder;
struct Decoder {
    RowReader rows; /* of the current image */
    Metadata metadata;
    StoredForm stored;
    int64_t held_bytes; /* what decoding the current image holds besides rows in hand, for a batch's budget */
    bool can_shrink;    /* decoder_shrink() and decoder_rewind() work on the current image */
    bool hides_images;  /* the file holds more that we do not read, as an animated PNG does */
    char warning[256];  /* the first thing that was wrong with the file but did not stop its reading */
    const ReadFormat *format;
    const char *format_name; /* as `info` prints it */
    Input *input;
    DecodeLimits limits;
    int64_t images_found;
    int64_t earlier_pixels,
        counted_pixels; /* for the rule against bombs: before the current image, and with it */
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
    /* These three are for images that set `can_shrink`; the functions below that call them say what they do. */
    Status (*shrink)(Decoder *decoder, int eighths, Error *error); /* sets the sides of `rows.shape` */
    Status (*allow_rewind)(Decoder *decoder, Error *error);
    Status (*rewind)(Decoder *decoder, Error *error);
    /* Optional, before any row is read: fills in `decoding` for the image at its present scale, or returns
     * false. It uses up no input, so that `rows` can still be read if the card declines the image. */
    bool (*offer_to_device)(Decoder *decoder, DeviceDecoding *decoding);
    void (*close)(Decoder *decoder); /* optional */
};

/* For an input whose format is known; decoder_open() in formats/recognise.h finds it out. */
Status decoder_open_as(const ReadFormat *format, Input *input, DecodeLimits limits, Decoder **decoder,
                       Error *error);
/* Reads the header of the first image, or of the next. `*found` is false after the last. */
Status decoder_next_image(Decoder *decoder, bool *found, Error *error);
void decoder_close(Decoder *decoder);

/* Before any row is read: has the image decoded at 1, 2, 4 or 8 eighths of its full size, with the sides
 * rounded up. `metadata` goes on describing the full size. */
Status decoder_shrink(Decoder *decoder, int eighths, Error *error);
/* After the first, which comes before any row is read, the second makes the image unread again, so that it can
 * be read at another scale. The costly part of decoding is done once. */
Status decoder_allow_rewind(Decoder *decoder, Error *error);
Status decoder_rewind(Decoder *decoder, Error *error);

/* For formats: notes damage that does not stop the reading. It fails only under `limits.strict`. */
Status decoder_warn(Decoder *decoder, Error *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For formats, before they allocate: refuses a shape that is past a limit. */
Status decoder_set_shape(Decoder *decoder, Shape shape, Error *error);
/* The same, and refuses a decompression bomb: an input that is too small for its images so far. */
Status decoder_set_compressed_shape(Decoder *decoder, Shape shape, Error *error);

/* For images that cannot be decoded row by row: the first read calls any `decode` to fill `whole`. */
void decoder_read_whole(Decoder *decoder, Status (*decode)(Decoder *decoder, Error *error));
Status decoder_allocate_whole(Decoder *decoder, Error *error);
