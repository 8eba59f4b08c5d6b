/* A branch and its input, which all files of this folder share. branch.h says what a branch is for. */
#pragma once

#include "cli/run/state.h"
#include "ops/core/geometry.h"
#include "ops/engine/memory_rows.h"

/* A frame of a stream that is larger than this is not held whole: it goes through in bands, by itself. */
enum { LARGEST_HELD_FRAME = 128 << 20 };

/* What a branch starts from: an image still to be decoded, one that is stored, or nothing before a source. */
typedef struct {
    Shape shape;
    const Metadata *metadata;
    Decoder *decoder;     /* its rows can be read once */
    const Buffer *stored; /* in the memory of either device, for any number of branches */
    int orientation;      /* as in EXIF: the turn that each branch must still make; 0 for none */
    Size full;            /* the size before a decoder shrank it; zeros if none did */
} BranchInput;

/* A straight run of nodes, which is planned and executed as one. It ends at a leaf, or where the tree forks. */
typedef struct {
    Image *image;
    BranchInput from;
    Plan plan;

    /* Set by branch_start(). */
    Executor *executor;
    RowReader *reader;
    MemoryReader memory; /* what `reader` points to, unless that is the decoder */
    int64_t rows_made;   /* by a source, for its progress */
} Branch;
