#pragma once

#include "ops/core/op.h"

extern const Op convert_op;
