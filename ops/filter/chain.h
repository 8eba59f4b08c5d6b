/* Long chains of filters. A band needs rows beyond its own for each filter, and every earlier stage has to make
 * those again, so that one pass through N filters would take time in proportion to N squared. */
#pragma once

#include "ops/engine/plan.h"

/* The expand() of a filter. It plans the step as it is, and has its input stored first if the chain's shared
 * rows have grown too many. */
Status plan_chained_filter(Plan *plan, const Step *step, Error *error);
