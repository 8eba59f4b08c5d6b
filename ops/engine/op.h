/* What an operation declares: its help and options, what it takes, how it is planned, and its CPU code.
 * Its kernel is named in cuda/, with LAUNCHER(). */
#pragma once

#include "ops/core/option.h"
#include "ops/core/simd.h"
#include "ops/engine/stage.h"

typedef struct Plan Plan;

/* An op with its parameters, not yet planned for any image. */
typedef struct {
    const Op *op;
    const void *params;
    Operand *operand;    /* for a collector, or an op whose operand_path() names a file */
    bool may_give_array; /* the result goes straight to a format that holds arrays */
} Step;

typedef void (*TellProgress)(int64_t done, int64_t total);
typedef Status (*BandFunction)(const Band *band, Error *error);

typedef enum {
    OP_SOURCE,    /* makes rows from nothing */
    OP_COLLECTOR, /* makes rows from its operand, which holds all images of all inputs */
    OP_ROWS,      /* makes rows from the rows that needs() names */
    OP_REDUCTION, /* makes a partial result from each band, for merge() */
    OP_WHOLE,     /* makes all of its output from all of its input, as one band that is never empty */
} OpKind;

/* Every op takes pictures of 8 and 16 bits. The planner refuses any other input that is not declared. */
enum {
    TAKES_ARRAYS = 1, /* lists, and samples of the wider types */
    TAKES_TABLES = 2, /* lists of records with named columns */
    TAKES_TEXT = 4,   /* as the first op, a file of integers written as text */
    TAKES_WIDE = 8,   /* images of int32 and float32, which TAKES_ARRAYS includes */
};

#define ARRAY_OP_DETAILS                                                                                       \
    "IN may be an image, a .npy array or text of integers.\n"                                                  \
    "An array is written as text, one number a line, or as .npy by OUT's extension or --format npy."

/* Every function is optional, unless the op's kind names it. */
struct Op {
    const char *name;
    const char *summary;  /* one line */
    const char *details;  /* optional */
    const char *examples; /* one command a line */
    OpKind kind;
    unsigned takes;
    bool needs_no_device;   /* it touches no pixel, so a GPU is not worth starting for it */
    bool moves_pixels;      /* to other places, even where the image keeps its size */
    bool reports_on_inputs; /* its report is whether each input failed, which the front end prints */
    bool is_codec; /* one side is a list of compressed bytes, which the limit on pixels does not count */

    const Option *options;
    size_t params_size;
    const void *defaults; /* NULL for zeros */
    /* Finds the usage errors that span several options. */
    Status (*check)(const void *params, Error *error);
    /* Returns a warning about parameters that are valid but probably not what was meant, or NULL. */
    const char *(*advise)(const void *params);
    /* For an op that can write a picture besides, as compare --diff does: returns that picture's path, or NULL.
     * `step` gets the op and parameters that make it from this op's input and operand. */
    const char *(*side_result)(const void *params, Step *step);
    /* Returns the file that the parameters name as a second image, or NULL. It becomes the step's operand. */
    const char *(*operand_path)(const void *params);

    /* For a collector that need not hold all of its images: called whenever `gathered` has grown, it may put
     * one image in the place of several. An image that makes it fail is dropped. */
    Status (*condense)(const void *params, Operand *gathered, int threads, Error *error);

    /* Does work that serves the whole command, and keeps it in the parameters until release(). `tell` may be
     * NULL. */
    Status (*prepare)(void *params, TellProgress tell, Error *error);
    void (*release)(void *params);
    /* For an op that makes several images, as a zoom or tile does: returns how many. It is then planned once
     * for each, with its number in `frame`. `in` is zeros for a source. */
    int64_t (*count_frames)(const void *params, const Shape *in);

    /* Returns a picture's shape with the channels and maxval that the op needs. The planner converts to it. */
    Shape (*wants)(const Step *step, Shape in);
    /* Makes the op a name for other steps: it adds them with plan_add(), and has no stage of its own. */
    Status (*expand)(Plan *plan, const Step *step, Error *error);
    /* Works out the stage's output and tables from its input. */
    Status (*plan)(Stage *stage, Error *error);
    /* A reduction that runs over the stage's input first. learn() then completes the stage from its result.
     * It may expand to row ops that end in a reduction. */
    const Op *survey;
    Status (*learn)(Stage *stage, Stage *survey, Error *error);
    /* Makes `stage` also do the work of `next`, which has the same op. */
    Status (*absorb)(Stage *stage, const Stage *next, Error *error);

    /* Returns the input rows that rows `out` are made from, if not the same ones. As `out` moves down the
     * image, the answer must move one way only. */
    RowRange (*needs)(const Stage *stage, RowRange out);
    BandFunction cpu[ISA_COUNT]; /* an empty slot falls back on the one before it */
    /* For --auto: one core's nanoseconds for a sample of the larger side, if more than a copy's. */
    double (*cpu_cost)(const Stage *stage);
    int64_t cpu_band_bytes; /* for costly ops, a smaller band than the CPU would choose */

    /* Called once an OP_WHOLE has run, with the number that it left in `band->note`. compact sets the length of
     * its output from it, and scan learns of an overflow. */
    Status (*finish)(Stage *stage, int64_t note, Error *error);
    /* Adds the partial result of some rows to `stage->totals`. Bands come in any order, one at a time. */
    void (*merge)(Stage *stage, const void *partial, RowRange rows);
    /* Appends a reduction's result: lines of text, the last unended, or the members of a JSON object. */
    void (*report)(const Stage *stage, bool json, Bytes *out);
    /* The same result as a table. The columns' names are a CSV header, and do not depend on the image.
     * tabulate() appends rows of CSV, each with its line's end. */
    const char *columns;
    void (*tabulate)(const Stage *stage, Bytes *out);
    /* For a report over all images: adds a finished stage to `pooled`, which starts zeroed and is reported
     * last. */
    Status (*pool)(Stage *pooled, const Stage *stage, Error *error);
    /* Fails the run after its report has been printed, as compare does above --max-diff. */
    Status (*judge)(const Stage *stage, Error *error);
};

/* Hands a stage to another op, with a copy of `params`, and runs that op's plan if it has one. */
Status stage_become(Stage *stage, const Op *op, const void *params, Error *error);

/* False for the ops that start a chain, and so are handed no rows. */
static inline bool op_has_input(const Op *op) {
    return op->kind != OP_SOURCE && op->kind != OP_COLLECTOR;
}

static inline bool stage_stores_input(const Stage *stage) {
    return stage->needs_whole_input || stage->op->survey || stage->op->kind == OP_WHOLE;
}

SHARED_FN int64_t stage_out_bytes(const Stage *stage, RowRange rows) {
    return stage->op->kind == OP_REDUCTION ? stage->partial_bytes : rows_bytes(&stage->out, rows);
}
