/* resize on the CPU. */
#pragma once

#include "ops/engine/op.h"
#include "ops/geometry/resize/lines.h"

/* The horizontal pass takes this many rows at once, and costs the same for fewer. */
enum { STRIP_ROWS = LINE_STEP };

Status resample_band(const Band *band, const LineTools *tools, Error *error);
