/* Rotation by any angle on the CPU. */
#pragma once

#include "ops/engine/op.h"

/* The output is made in tiles of this many rows, so that their input stays in the cache at any angle. */
enum { TILT_ROWS = 32 };

Status tilt_band_plain(const Band *band, Error *error);
Status tilt_band_avx2(const Band *band, Error *error);
