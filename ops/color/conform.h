/* Adds the stages that turn a plan's result into something that a format can hold. */
#pragma once

#include "ops/core/color.h"
#include "ops/engine/plan.h"

/* `target` may drop alpha, turn colour to gray or gray to RGB, and change the maxval. */
Status plan_conform(Plan *plan, const Shape *target, Color background, Error *error);
