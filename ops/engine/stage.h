/* An op planned for one image, and the band of rows that its CPU code or its kernel is handed. */
#pragma once

#include "ops/core/buffer.h"
#include "ops/core/color.h"
#include "ops/core/metadata.h"

typedef struct Op Op;
typedef struct Operand Operand;

/* Kernel launchers may run in a server, which gets a copy of this and of the bytes at `params` and `table`.
 * They must follow no other pointer. */
typedef struct {
    /* Set before the op's plan() is called. */
    const Op *op;        /* the op that runs: a plan may hand the work to another with stage_become() */
    const char *name;    /* of the op that was asked for */
    void *params;        /* the stage's own copy, where a plan keeps what it works out */
    Shape in, out;       /* `out` starts equal to `in` */
    Metadata *metadata;  /* the image's, which plan() may read and change; NULL once it has returned */
    Operand *operand;    /* the images that the op reads besides its first input, or NULL; borrowed */
    Color background;    /* for what the op leaves uncovered */
    int64_t frame;       /* which of the op's images this is, if it has count_frames() */
    bool may_give_array; /* the result goes straight to a format that holds arrays */

    /* Set by plan(), where they apply. */
    bool is_identity; /* there is nothing to do, so the stage is dropped */
    bool is_late;     /* `out` is only a bound until learn() or finish(), and later steps wait for that */
    bool rescales, swaps_axes; /* what becomes of a pixel's physical size */
    bool needs_whole_input;    /* the input is stored on the device before the stage starts */
    int64_t row_multiple;      /* bands should start at multiples of this; 0 for any row */
    void *table;               /* constants, such as weights, that go to the device once */
    int64_t table_bytes;
    void *totals;          /* what a reduction has merged; not in `params`, which bands read meanwhile */
    int64_t partial_bytes; /* a reduction's result for one band */
} Stage;

/* Some rows of a stage's output, to be made from the input rows that they need.
 *
 * The pointers lie in the device's memory, and BUFFER_MARGIN bytes around `in` and `operand` may be read. CPU
 * code writes its rows and no more. A kernel gets pointers aligned to 16 bytes and may fill up its last 16-byte
 * pack. */
typedef struct {
    const Stage *stage;
    const uint8_t *in;
    RowRange in_rows;
    uint8_t *out;
    RowRange out_rows;
    const void *table;
    Buffer *scratch; /* the worker's own, for buffer_reserve() */
    void *stream;
    int threads;            /* for CPU code whose band is the whole image */
    int64_t *note;          /* NOTE_BYTES that an OP_WHOLE may fill; its finish() gets the first number */
    const uint8_t *operand; /* all pixels of the stage's operand */
} Band;

enum { NOTE_BYTES = 16 };

/* Gives the stage a zeroed table in place of any that it had. */
Status stage_allocate_table(Stage *stage, int64_t size, Error *error);

/* Gives a reduction zeroed totals. */
Status stage_allocate_totals(Stage *stage, int64_t size, Error *error);

void stage_free(Stage *stage);

SHARED_FN const uint8_t *band_in_row(const Band *band, int64_t y) {
    return band->in + (y - band->in_rows.first) * row_bytes(&band->stage->in);
}

SHARED_FN uint8_t *band_out_row(const Band *band, int64_t y) {
    return band->out + (y - band->out_rows.first) * row_bytes(&band->stage->out);
}

SHARED_FN int64_t band_in_samples(const Band *band) {
    return row_count(band->in_rows) * row_samples(&band->stage->in);
}

SHARED_FN int64_t band_out_pixels(const Band *band) {
    return row_count(band->out_rows) * band->stage->out.width;
}
