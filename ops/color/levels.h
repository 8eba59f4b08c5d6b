/* Ops that stretch the range of the colour samples, and leave alpha alone. */
#pragma once

#include "ops/engine/op.h"

typedef struct {
    double number;
    bool is_percent; /* of the maxval */
} LevelPoint;

typedef struct {
    LevelPoint black, white; /* they may lie outside the range of the samples, or in reverse order */
    double gamma;            /* 1 for a straight line */
    bool is_auto;            /* black and white are the image's own least and greatest sample */
    bool is_inverse;         /* 0 and the maxval become `black` and `white` */
} LevelsParams;

extern const Op levels_op;

typedef struct {
    double brightness, contrast; /* in percent, from -100 to 100 */
} BrightenParams;

extern const Op brighten_op;
