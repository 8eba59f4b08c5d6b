#include "ops/combine/append.h"
#include "ops/combine/composite.h"
#include "ops/combine/merge.h"
#include "ops/combine/montage.h"
#include "ops/combine/text.h"
#include "ops/engine/op_group.h"

static const Op *const ops[] = {&composite_op, &text_op, &append_op, &montage_op, &merge_op, NULL};

const OpGroup combine_ops = {"Several images, and text", ops};
