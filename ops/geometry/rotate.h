/* rotate: its option, and the choice between exact quarter turns and the interpolation in rotate/. */
#pragma once

#include "ops/engine/op.h"

typedef struct {
    double degrees; /* clockwise */
    double margin;  /* the least room around the turned corners: 0 gives Pillow's size, and .5 ImageMagick's */
} RotateParams;

/* Add it with plan_add(), which gives the image the channels that the background needs. */
extern const Op rotate_op;

/* Turns an image upright. Its parameter is an int, the EXIF orientation from 1 to 8. */
extern const Op orient_op;
