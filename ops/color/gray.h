#pragma once

#include "ops/engine/op.h"

extern const Op gray_op;
