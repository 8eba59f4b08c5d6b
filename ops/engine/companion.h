/* A second image that an op is given by name. The caller loads it once, before any plan is made. */
#pragma once

#include "ops/core/buffer.h"
#include "ops/core/image.h"

/* It is the first member of the parameters of an op that has one. */
typedef struct {
    const char *path; /* NULL if none was named */
    Shape shape;
    Buffer pixels;
} Companion;
