/* The Python dictionary that describes a .npy array. */
#pragma once

#include "ops/core/image.h"

enum { NPY_MAX_RANK = 32 };

typedef struct {
    SampleType type;
    bool is_bool, big_endian, fortran_order;
    int rank;
    int64_t sides[NPY_MAX_RANK], count;
} NpyHeader;

Status npy_parse_header(const char *text, NpyHeader *header, Error *error);
