#pragma once

#include "ops/engine/op.h"

extern const Op info_op;
