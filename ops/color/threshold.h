#pragma once

#include "ops/engine/op.h"

extern const Op threshold_op;
