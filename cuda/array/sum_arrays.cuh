#pragma once

#include "cuda/core/launch.cuh"

// For int32, int64 and float32. The band's SumPartial must be zero.
Status launch_sum_array(const Band *band, Error *error);
