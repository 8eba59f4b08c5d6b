#pragma once

#include "cuda/core/launch.cuh"

// Sets counts[channel * value_count() + value] for the band's 8- or 16-bit input.
Status launch_tally(const Band *band, int64_t *counts, Error *error);
