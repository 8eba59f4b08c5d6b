/* Writes images to one output in one format. */
#pragma once

#include "formats/core/format_options.h"
#include "formats/core/result_metadata.h"
#include "formats/io/output.h"
#include "ops/color/conform.h"
#include "ops/engine/op.h"
#include "ops/engine/rows.h"

typedef struct WriteFormat WriteFormat;

/* The part of encoding that a card can do: `step` turns the picture into a list of bytes, and `bytes` writes
 * that list with the format's headers around it. Both belong to the encoder. */
typedef struct {
    Step step;
    RowWriter *bytes;
} DeviceEncoding;

/* Each format's own state starts with this. */
typedef struct {
    RowWriter rows;
    const WriteFormat *format;
    Output *output;
    void *params;          /* the format's options, parsed */
    MetadataChoice choice; /* the options that every format has, parsed */
    Shape shape;           /* of the current image */
    Metadata metadata;     /* to be written with it; set by encoder_describe() */
    int64_t images_begun;
    int threads;       /* for work on a whole image; 1 unless the caller sets it */
    char warning[256]; /* the first thing that the user should know about the result */
} Encoder;

struct WriteFormat {
    const char *name;  /* for --format, and as an extension */
    const char *alias; /* optional second spelling */
    size_t state_size;
    bool holds_many;         /* images in one file */
    bool holds_arrays;       /* lists, and samples of every type */
    bool holds_wide;         /* images of int16, int32 and float32, even if it holds no other arrays */
    bool holds_data_channel; /* it can say that a second or fourth channel is not alpha */
    unsigned holds_metadata; /* KEEP_ bits */
    bool is_srgb; /* it holds no profile, and its pictures are for the screen, so others are converted */
    bool is_text;
    int64_t max_side; /* 0 for no limit of its own */
    FitShape fit;     /* returns the nearest picture that it holds; NULL if it holds all */
    /* Optional, where options change what it holds: returns what to use in place of `fit`. */
    FitShape (*choose_fit)(const FormatOptions *options);
    const Option *options; /* as for an op; NULL for none */
    size_t params_size;
    const void *defaults; /* NULL for zeros */
    /* Optional: fills in `encoding`, to be used in place of `rows` for the next image, or returns false. It
     * writes nothing, so that `rows` can still be used if the card declines the image. */
    bool (*offer_to_device)(Encoder *encoder, const Shape *shape, DeviceEncoding *encoding);
    /* Writes the header for `shape` and sets up `rows`. */
    Status (*begin_image)(Encoder *encoder, Error *error);
    Status (*finish)(Encoder *encoder, Error *error); /* optional, after the last image */
    void (*close)(Encoder *encoder);                  /* optional */
};

/* Returns the function that fits a picture to `format` under these options, or NULL if every picture fits. */
FitShape format_fit(const WriteFormat *format, const FormatOptions *options);

/* Options that the format does not have are passed over. Call encoder_close() whatever the result. */
Status encoder_open(const WriteFormat *format, Output *output, const FormatOptions *options, Encoder **encoder,
                    Error *error);
/* Called before each image, with its shape and all that is known of it. The encoder copies what it writes. */
Status encoder_describe(Encoder *encoder, const Shape *shape, const Metadata *metadata, Error *error);
Status encoder_finish(Encoder *encoder, Error *error);
void encoder_close(Encoder *encoder);

/* For formats: notes something that does not stop the writing. */
void encoder_warn(Encoder *encoder, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* For formats: blames the output for the message in `error`. */
Status encoder_failed(const Encoder *encoder, Error *error);
/* For formats: a fit() for those that have no maxval, only 8 and 16 bits. */
Shape fit_full_range(Shape picture);
/* For formats: the same for those that have only 8 bits. */
Shape fit_eight_bits(Shape picture);
/* For formats: the same for those that have only black and white. */
Shape fit_black_and_white(Shape picture);
/* For formats of measurements: warns if fit_full_range() has changed the current image's values. */
void encoder_note_rescaling(Encoder *encoder);

/* An entry for such a format's table of options. With it given, its choose_fit() returns NULL. */
#define UNSCALED_OPTION(field_offset)                                                                          \
    {                                                                                                          \
        "unscaled", .offset = (field_offset),                                                                  \
                    .help = "keep the samples' values; do not stretch their maxval to 255 or 65535"            \
    }

/* An entry for the formats that otherwise store black and white as gray of 8 bits. */
#define ONE_BIT_OPTION(field_offset)                                                                           \
    {                                                                                                          \
        "one-bit", .offset = (field_offset),                                                                   \
                   .help = "store gray of maxval 1, such as a PBM, with one bit a pixel"                       \
    }
