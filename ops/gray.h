#pragma once

#include "ops/core/op.h"

extern const Op gray_op;
