/* The stage that takes each pixel from one colour profile to another. The channels stay as they are. */
#pragma once

#include "ops/color/icc/tables.h"
#include "ops/engine/op.h"

/* An empty profile stands for sRGB. A gray image needs two gray profiles, and an RGB image whose `to` is gray
 * gets three equal samples. */
typedef struct {
    const Bytes *from, *to;   /* read only while the stage is planned */
    const char *to_name;      /* for messages; if NULL, an unusable profile is no error and the colours stay */
    ColorTransform transform; /* planned */
    const float *grays;       /* planned */
} RecolorParams;

/* Its table is that of the transform. */
extern const Op recolor_op;
