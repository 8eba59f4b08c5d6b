#include "ops/table.h"

#include <string.h>

#include "ops/array/compact.h"
#include "ops/array/scan.h"
#include "ops/array/sort.h"
#include "ops/array/sum.h"
#include "ops/color/convert.h"
#include "ops/color/depth.h"
#include "ops/color/gray.h"
#include "ops/color/threshold.h"
#include "ops/color/tone.h"
#include "ops/combine/composite.h"
#include "ops/filter/blur.h"
#include "ops/filter/median.h"
#include "ops/filter/morphology.h"
#include "ops/geometry/crop.h"
#include "ops/geometry/enlarge.h"
#include "ops/geometry/pad.h"
#include "ops/geometry/reflect.h"
#include "ops/geometry/resize.h"
#include "ops/geometry/rotate.h"
#include "ops/geometry/thumbnail.h"
#include "ops/geometry/transpose.h"
#include "ops/measure/compare.h"
#include "ops/measure/histogram.h"
#include "ops/measure/info.h"
#include "ops/source/init.h"
#include "ops/source/mandel.h"

const Op *const op_table[] = {
    &mandel_op, &init_op,      &convert_op,   &reflect_op,   &rotate_op,  &transpose_op, &crop_op,
    &pad_op,    &enlarge_op,   &resize_op,    &thumbnail_op, &gray_op,    &invert_op,    &gamma_op,
    &depth_op,  &normalize_op, &equalize_op,  &threshold_op, &blur_op,    &sharpen_op,   &median_op,
    &erode_op,  &dilate_op,    &composite_op, &scan_op,      &compact_op, &sort_op,      &info_op,
    &sum_op,    &stats_op,     &histogram_op, &compare_op,   NULL,
};

const Op *op_named(const char *name) {
    for (const Op *const *op = op_table; *op; op++)
        if (strcmp((*op)->name, name) == 0) return *op;
    return NULL;
}
