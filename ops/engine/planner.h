/* Adds steps to a plan. It refuses an input that an op does not take, converts one to what the op wants, and
 * holds back the steps that follow a late stage. */
#pragma once

#include "ops/engine/plan.h"

/* The plan copies the step's parameters, and borrows its operand. */
Status plan_add(Plan *plan, Step step, Error *error);

/* Called once the late stage that ends the plan knows its output. It plans the steps that waited for that. */
Status plan_resume(Plan *plan, Error *error);

/* Refuses an input or an operand whose samples the op has not declared that it takes. */
Status check_samples(const Op *op, const Shape *in, Error *error);
