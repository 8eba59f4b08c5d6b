/* Brings a picture to the channels and maxval that an op wants or a format can hold. */
#pragma once

#include "ops/engine/plan.h"

/* Adds the stages that give the plan's picture the channels and maxval of `target`. Alpha that must go is
 * flattened on the plan's background, and alpha that must come is opaque. A channel of data that must go is
 * dropped, and one that must come is 0. Where both have a second or fourth channel, it stays, with the target's
 * meaning. */
Status plan_conform(Plan *plan, Shape target, Error *error);

/* Returns the nearest picture that a format holds. */
typedef Shape (*FitShape)(Shape picture);

/* The same as a step, whose parameter is a FitShape. Arrays pass unchanged. */
extern const Op conform_op;
