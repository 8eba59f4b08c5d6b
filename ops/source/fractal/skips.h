/* Bilinear approximation: lays out a reference orbit for a Scene, with the skips along it. */
#pragma once

#include "ops/source/fractal/scene.h"

/* Chooses its place from `*end` of the table on, and moves that. */
OrbitPlace place_orbit(int64_t points, bool with_skips, int64_t *end);

/* `reach` is the largest dc, a real number. */
void fill_in_orbit(uint8_t *table, OrbitPlace place, const Wide *points, Wide reach, bool extended);
