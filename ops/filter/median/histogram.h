/* Large medians on the CPU, by histograms that slide with the window. */
#pragma once

#include "ops/filter/median.h"

/* For 8 bits. The cost of a pixel hardly depends on the radius. */
extern const BandFunction median_by_columns[ISA_COUNT];

/* For 16 bits. The cost of a pixel is linear in the radius. */
extern const BandFunction median_by_window[ISA_COUNT];
