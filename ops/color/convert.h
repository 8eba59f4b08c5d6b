#pragma once

#include "ops/engine/op.h"

extern const Op convert_op;
