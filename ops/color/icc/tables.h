/* Works out, with Little CMS, the tables that convert from one colour profile to another. The intent is
 * relative colorimetric. */
#pragma once

#include "ops/color/icc/transform.h"
#include "ops/core/bytes.h"

/* An empty profile stands for sRGB or, in a gray image, for its tone curve. Gray converts only to gray. */
typedef struct {
    const Bytes *from, *to;
    bool is_gray;
    uint32_t maxval;
} ProfilePair;

typedef struct {
    enum {
        COLORS_CHANGE,
        COLORS_STAY,     /* the two profiles are variants of one, such as sRGB from two makers */
        UNUSABLE_SOURCE, /* it is damaged, or does not describe what an image's colours are */
        UNUSABLE_TARGET,
    } outcome;
    ColorTransform transform; /* unused for gray */
    Bytes block;              /* for gray: the new sample for each old one, as floats */
} ColorTables;

/* The caller frees `tables->block`, whatever the result. The last few results are remembered, because the
 * images of a batch mostly share one profile. It fails if Little CMS is missing or memory runs out. */
Status get_color_tables(const ProfilePair *pair, ColorTables *tables, Error *error);
