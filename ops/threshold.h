#pragma once

#include "ops/core/op.h"

extern const Op threshold_op;
