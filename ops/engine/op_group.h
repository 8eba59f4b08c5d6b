/* The ops of one subject. Each folder of ops lists those that users can name in its group.c. */
#pragma once

#include "ops/engine/op.h"

typedef struct {
    const char *title;
    const Op *const *ops; /* in the order of the help, and ended by NULL */
} OpGroup;

extern const OpGroup source_ops, geometry_ops, color_ops, filter_ops, combine_ops, measure_ops, array_ops;
extern const OpGroup arithmetic_ops, object_ops;
