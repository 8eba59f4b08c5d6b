#pragma once

#include "ops/core/numbers.h"

/* One RGB sample from the light that a coloured ink and the black ink let through. No profile is applied. */
static inline uint32_t through_inks(uint32_t color_light, uint32_t black_light, uint32_t maxval) {
    return (color_light * black_light + maxval / 2) / maxval;
}
