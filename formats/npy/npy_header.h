/* The Python dictionary that describes a .npy array. */
#pragma once

#include "ops/core/image.h"

enum { NPY_MAX_RANK = 32 };

typedef struct {
    SampleType type;
    bool is_bool, is_int16, big_endian, fortran_order;
    int rank;
    int64_t sides[NPY_MAX_RANK], count;
} NpyHeader;

/* `text` ends with a zero byte. It fails on a dtype that we lack, and on a damaged header. */
Status npy_parse_header(const char *text, NpyHeader *header, Error *error);
