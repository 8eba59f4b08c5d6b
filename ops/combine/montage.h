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
    /* Optional: appends an image's label, in place of its file's name. It is handed `label_pattern`. */
    void (*write_label)(const char *pattern, const OperandImage *image, Bytes *label);
    const char *label_pattern;

    Typesetter *typesetter; /* prepared */
} MontageParams;

extern const Op montage_op;
