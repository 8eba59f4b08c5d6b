// compare's SSIM on the card.
#pragma once

#include "cuda/core/launch.cuh"

// Adds to `total`, on the card, the values whose centres are in the band's output rows.
Status launch_ssim(const Band *band, int64_t *total, Error *error);
