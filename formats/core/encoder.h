/* Writes images to one output in one format. */
#pragma once

#include "formats/core/metadata.h"
#include "formats/io/output.h"
#include "ops/engine/rows.h"

typedef struct WriteFormat WriteFormat;

typedef struct {
    bool plain;
    int quality;
} EncodeOptions;

/* Each format's own state starts with this. */
typedef struct {
    RowWriter rows;
    const WriteFormat *format;
    Output *output;
    EncodeOptions options;
    Shape shape;       /* of the current image */
    Metadata metadata; /* for the next image; the caller sets it */
    int64_t images_begun;
} Encoder;

struct WriteFormat {
    const char *name;  /* for --format, and as an extension */
    const char *alias; /* optional second spelling */
    size_t state_size;
    bool holds_many, holds_arrays, has_plain_form, is_text;
    int64_t max_side;            /* 0 for no limit of its own */
    Shape (*fit)(Shape picture); /* the nearest picture that it holds; NULL if it holds all */
    /* Writes the header for `shape` and sets up `rows`. */
    Status (*begin_image)(Encoder *encoder, Error *error);
    Status (*finish)(Encoder *encoder, Error *error); /* optional, after the last image */
    void (*close)(Encoder *encoder);                  /* optional */
};

Status encoder_open(const WriteFormat *format, Output *output, EncodeOptions options, Encoder **encoder,
                    Error *error);
/* Counts one more image, or refuses one that the format cannot hold. `rows` does this by itself. */
Status encoder_admit(Encoder *encoder, const Shape *shape, Error *error);
Status encoder_finish(Encoder *encoder, Error *error);
void encoder_close(Encoder *encoder);

/* For formats: blames the output for the message in `error`. */
Status encoder_failed(const Encoder *encoder, Error *error);
/* For formats: a RowWriter's write() that appends. */
Status encoder_append(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error);
/* For formats: a fit() for those that have no maxval, only 8 and 16 bits. */
Shape fit_full_range(Shape picture);
