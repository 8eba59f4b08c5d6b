/* -define: settings for one format, or for -compose. */
#pragma once

#include "ops/core/option.h"

/* The pixels that a PNG is told to hold, by png:color-type or a prefix such as PNG32. Zeros leave them alone.
 */
typedef struct {
    int channels, bits;
    bool has_palette;
} PngKind;

typedef struct {
    bool optimizes_jpeg;
    const char *jpeg_sampling, *png_effort, *icon_sizes; /* as the formats' own options take them, or NULL */
    PngKind png;
    bool png_is_bare;
    char webp[256];        /* NAME=VALUE pairs, with commas between them */
    double dissolve;       /* in percent */
    double filter_support; /* 0 for the filter's own */
} Defines;

/* Adds KEY=VALUE to a Defines. */
Status parse_define(const Option *option, const char *text, void *field, Error *error);
/* The keys, with their help. */
extern const Option define_keys[];

/* Stores "444", "422" or "420", from any of the ways to write a sampling factor. */
Status parse_sampling(const Option *option, const char *text, void *field, Error *error);
/* Stores a PngKind, from png8, png24, png32, png48 or png64. */
Status parse_png_name(const Option *option, const char *text, void *field, Error *error);
/* Stores a double from 0 to 100, with or without a percent sign. */
Status parse_dissolve(const Option *option, const char *text, void *field, Error *error);
