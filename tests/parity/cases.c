/* One row for each path through a kernel or a CPU variant. */
#include "tests/parity/cases.h"

#include <stddef.h>

const Case cases[] = {
#include "tests/parity/cases/arithmetic.inc"
#include "tests/parity/cases/array.inc"
#include "tests/parity/cases/color.inc"
#include "tests/parity/cases/combine.inc"
#include "tests/parity/cases/filter.inc"
#include "tests/parity/cases/geometry.inc"
#include "tests/parity/cases/measure.inc"
#include "tests/parity/cases/source.inc"
    {NULL},
};
