/* Arranges all images in a grid of equal cells, with their names below them if that is asked for. */
#pragma once

#include "ops/combine/typesetter.h"
#include "ops/engine/operand.h"

/* A step should start from `montage_op.defaults`. */
typedef struct {
    int64_t columns; /* 0 for as many as `rows` need or, if that is 0 too, for a grid that is about square */
    int64_t rows;    /* the least number */
    int64_t gap;     /* between cells */
    Size cell;       /* the least size */
    Size border;     /* on each side of every cell and its label */
    Gravity gravity; /* of an image in its cell */
    bool has_labels;
    TextStyle style; /* unless its colour is `given`, that is black or white, to stand out on the background */
    const char *const
        *labels;    /* optional: one for each image, of any number of lines, in place of its file's name */
    bool is_ragged; /* a cell is as wide as its own image, and a row as high as its own images */

    Typesetter *typesetter; /* prepared */
} MontageParams;

extern const Op montage_op;
