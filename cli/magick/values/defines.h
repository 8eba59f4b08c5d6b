/* -define: settings for one format, or for -compose. */
#pragma once

#include "cli/magick/values/geometry.h"

/* The pixels that a PNG is told to hold, by png:color-type or a prefix such as PNG32. Zeros leave them alone.
 */
typedef struct {
    int channels, bits;
    bool has_palette;
} PngKind;

/* The chunks of a PNG that gpuimg can write besides the pixels. */
enum {
    CHUNK_PROFILE = 1,
    CHUNK_EXIF = 2,
    CHUNK_XMP = 4,
    CHUNK_DENSITY = 8,
    CHUNK_TEXT = 16,
    CHUNK_PAGE = 32,
    ALL_CHUNKS = 63
};

typedef struct {
    bool optimizes_jpeg, is_bmp3, is_lossless_webp;
    Geometry jpeg_size;
    double jpeg_extent;                                  /* in bytes; 0 for no limit */
    const char *jpeg_sampling, *png_effort, *icon_sizes; /* as the formats' own options take them, or NULL */
    PngKind png;
    unsigned png_left_out;  /* chunks */
    char webp[256];         /* NAME=VALUE pairs, with commas between them */
    Numbers compose_shares; /* in percent: of the overlay, and of the image below */
    double filter_support;  /* 0 for the filter's own */
} Defines;

/* Adds KEY=VALUE to a Defines. */
Status parse_define(const Option *option, const char *text, void *field, Error *error);
/* The keys, with their help. */
extern const Option define_keys[];

/* Stores "444", "422" or "420", from any of the ways to write a sampling factor. */
Status parse_sampling(const Option *option, const char *text, void *field, Error *error);
/* Stores a PngKind, from png8, png24, png32, png48 or png64. */
Status parse_png_name(const Option *option, const char *text, void *field, Error *error);
/* Stores Numbers: a percentage up to 200, and perhaps a second up to 100. */
Status parse_shares(const Option *option, const char *text, void *field, Error *error);
/* Stores a double, from a number with an optional K, M, G or T, which "i" makes binary, and any unit. */
Status parse_amount(const Option *option, const char *text, void *field, Error *error);
