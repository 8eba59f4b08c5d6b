#pragma once

#include "ops/engine/op.h"

Status blur_band_plain(const Band *band, Error *error);
Status blur_band_avx2(const Band *band, Error *error);
Status blur_band_avx512(const Band *band, Error *error);
