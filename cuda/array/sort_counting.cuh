#pragma once

#include "cuda/core/launch.cuh"

// For one channel of 8 or 16 bits.
Status sort_by_counting(const Band *band, Error *error);
