#pragma once

#include "ops/core/op.h"

extern const Op info_op;
