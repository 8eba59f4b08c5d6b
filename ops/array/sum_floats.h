#pragma once

#include "ops/array/sum.h"

/* Adds all the band's floats in the fixed order, on band->threads threads. */
Status sum_floats(const Band *band, double sums[FLOAT_SUMS], Error *error);
