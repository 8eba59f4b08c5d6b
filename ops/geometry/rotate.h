#pragma once

#include "ops/engine/op.h"

extern const Op rotate_op;

/* Turns an image upright. Its parameter is an int, the EXIF orientation from 1 to 8. */
extern const Op orient_op;
