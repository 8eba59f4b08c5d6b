/* Sizes and places as they are written on the command line. */
#pragma once

#include "ops/core/option.h"

typedef struct {
    int64_t width, height;
} Size;

typedef struct {
    int64_t x, y;
} Offset;

typedef struct {
    Size size;
    Offset at;
} Rectangle;

Status parse_offset(const Option *option, const char *text, void *field, Error *error);    /* from +X+Y */
Status parse_rectangle(const Option *option, const char *text, void *field, Error *error); /* WxH[+X+Y] */
Status parse_size(const Option *option, const char *text, void *field, Error *error);      /* Size, from WxH */
Status parse_factors(const Option *option, const char *text, void *field,
                     Error *error); /* Size, from N or NxM */
