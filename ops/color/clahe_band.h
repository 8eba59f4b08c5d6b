/* clahe on the CPU. The band is the whole image. */
#pragma once

#include "ops/engine/op.h"

Status clahe_band_plain(const Band *band, Error *error);
Status clahe_band_avx2(const Band *band, Error *error);
Status clahe_band_avx512(const Band *band, Error *error);
