/* What an operation is, and what its CPU code and its kernels are handed. */
#pragma once

#include "ops/core/buffer.h"
#include "ops/core/bytes.h"
#include "ops/core/image.h"
#include "ops/core/option.h"
#include "ops/core/simd.h"

typedef struct Op Op;

/* An op with its parameters, as the command line gave it. */
typedef struct {
    const Op *op;
    const void *params;
} Step;

/* A step planned for one input shape. */
typedef struct {
    const Op *op;              /* the op that runs: a plan may hand the work to another with stage_become() */
    const char *name;          /* of the op that was asked for */
    void *params;              /* the stage's own copy, where a plan keeps what it works out */
    Shape in, out;             /* a plan starts with out equal to in */
    int64_t frame;             /* which of a source's images this is */
    bool may_give_array;       /* the result goes straight to a format that holds arrays */
    bool is_identity;          /* set by a plan that has nothing to do */
    bool rescales, swaps_axes; /* what becomes of a pixel's physical size */
    bool needs_whole_input;    /* the input is stored on the device before the stage starts */
    int64_t row_multiple;      /* bands should start at multiples of this; 0 for any row */
    void *table;               /* constants, such as weights, that go to the device once */
    int64_t table_bytes;
    bool borrows_table;    /* it outlives the stage, and is not freed with it */
    void *totals;          /* what a reduction has merged; not in `params`, which bands read meanwhile */
    int64_t partial_bytes; /* a reduction's result for one band */
} Stage;

/* Some rows of a stage's output, to be made from the input rows that they need.
 *
 * The pointers lie in the device's memory, and BUFFER_MARGIN bytes around `in` may be read. CPU code writes
 * its rows and no more. A kernel gets pointers aligned to 16 bytes and may fill up its last 16-byte pack. */
typedef struct {
    const Stage *stage;
    const uint8_t *in;
    RowRange in_rows;
    uint8_t *out;
    RowRange out_rows;
    const void *table;
    Buffer *scratch; /* the worker's own, for buffer_reserve() */
    void *stream;
    int threads;   /* for CPU code whose band is the whole image */
    int64_t *note; /* NOTE_BYTES for an OP_WHOLE; its finish() gets the first number */
} Band;

enum { NOTE_BYTES = 16 };

typedef void (*TellProgress)(int64_t done, int64_t total); /* may be NULL */

typedef Status (*BandFunction)(const Band *band, Error *error);

typedef enum {
    OP_SOURCE,    /* makes rows from nothing */
    OP_ROWS,      /* makes rows from the rows that needs() names */
    OP_REDUCTION, /* makes a partial result from each band, for merge() */
    OP_WHOLE,     /* makes all of its output from all of its input, as one band that is never empty */
} OpKind;

#define ARRAY_OP_DETAILS                                                                                       \
    "IN may be an image, a .npy array or text of integers.\n"                                                  \
    "An array is written as text, one number a line, or as .npy by OUT's extension or --format npy."

struct Op {
    const char *name;
    const char *summary;  /* one line */
    const char *details;  /* optional */
    const char *examples; /* one command a line */
    OpKind kind;
    bool takes_arrays;
    bool reads_text;      /* as the first op, it takes integers as text */
    bool has_companion;   /* its parameters start with a Companion */
    bool needs_no_device; /* it touches no pixel, so a GPU is not worth starting for it */

    const Option *options;
    size_t params_size;
    const void *defaults;                              /* NULL for zeros */
    Status (*check)(const void *params, Error *error); /* optional: usage errors that span options */

    /* Optional: work for the whole command, kept in the parameters until release(). */
    Status (*prepare)(void *params, TellProgress tell, Error *error);
    void (*release)(void *params);
    int64_t (*count_frames)(const void *params); /* optional, for a source of several images */

    Status (*plan)(Stage *stage, Error *error);
    /* Optional: a reduction that runs over the input first. learn() then completes the plan from its result. */
    const Op *survey;
    Status (*learn)(Stage *stage, Stage *survey, Error *error);
    /* Optional: makes `stage` also do the work of `next`, which has the same op. */
    Status (*absorb)(Stage *stage, const Stage *next, Error *error);
    /* NULL for the same rows. As `out` moves down the image, the answer must move one way only. */
    RowRange (*needs)(const Stage *stage, RowRange out);
    BandFunction cpu[ISA_COUNT]; /* an empty slot falls back on the one before it */
    /* For --auto: one core's nanoseconds for a sample of the larger side. NULL for about a copy's. */
    double (*cpu_cost)(const Stage *stage);
    int64_t cpu_band_bytes; /* optional: for costly ops, a smaller band than the CPU would choose */

    /* Optional, after an OP_WHOLE has run. It may shorten a list. */
    Status (*finish)(Stage *stage, int64_t note, Error *error);
    void (*merge)(Stage *stage, const void *partial, RowRange rows);
    /* Appends lines of text, the last unended, or the members of a JSON object. */
    void (*report)(const Stage *stage, bool json, Bytes *out);
    Status (*judge)(const Stage *stage, Error *error); /* optional: fails a run whose report was printed */
};

/* Hands a stage to another op, with a copy of `params`, and runs that op's plan if it has one. */
Status stage_become(Stage *stage, const Op *op, const void *params, Error *error);

/* Gives the stage a zeroed table in place of any that it had. */
Status stage_allocate_table(Stage *stage, int64_t size, Error *error);

/* Gives a reduction zeroed totals. */
Status stage_allocate_totals(Stage *stage, int64_t size, Error *error);

void stage_free(Stage *stage);

static inline bool stage_stores_input(const Stage *stage) {
    return stage->needs_whole_input || stage->op->survey || stage->op->kind == OP_WHOLE;
}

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

SHARED_FN int64_t stage_out_bytes(const Stage *stage, RowRange rows) {
    return stage->op->kind == OP_REDUCTION ? stage->partial_bytes : rows_bytes(&stage->out, rows);
}
