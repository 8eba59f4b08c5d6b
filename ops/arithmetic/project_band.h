/* project on the CPU. The band's rows may be those of the first plane, which are then overwritten. */
#pragma once

#include "ops/engine/op.h"

Status project_band_plain(const Band *band, Error *error);
Status project_band_avx2(const Band *band, Error *error);
Status project_band_avx512(const Band *band, Error *error);
