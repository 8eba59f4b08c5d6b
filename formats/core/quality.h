/* The options that WebP, AVIF and JPEG XL share. */
#pragma once

#include "ops/core/option.h"

/* A format's parameters start with this. */
typedef struct {
    int64_t quality, effort;
    bool lossless;
} QualityParams;

enum { DEFAULT_QUALITY = 90 };

/* Into an int64_t, from 1 to 100 with or without a percent sign. */
Status parse_quality_number(const Option *option, const char *text, void *field, Error *error);

/* Entries for a table of options. */
/* clang-format off */
#define QUALITY_OPTIONS(usual_effort) \
    {"quality", 0, "Q", parse_quality_number, offsetof(QualityParams, quality), \
     .help = "1 to 100 (default 90)"}, \
    {"lossless", .offset = offsetof(QualityParams, lossless), .help = "keep every pixel exactly"}, \
    {"effort", 0, "N", parse_integer, offsetof(QualityParams, effort), 0, 9, \
     .help = "0 is quickest, and 9 gives the smallest file (default " #usual_effort ")"}
/* clang-format on */
