#include "ops/table.h"

#include <string.h>

#include "ops/blur.h"
#include "ops/compact.h"
#include "ops/compare.h"
#include "ops/composite.h"
#include "ops/convert.h"
#include "ops/crop.h"
#include "ops/depth.h"
#include "ops/enlarge.h"
#include "ops/gray.h"
#include "ops/histogram.h"
#include "ops/info.h"
#include "ops/init.h"
#include "ops/mandel.h"
#include "ops/median.h"
#include "ops/morphology.h"
#include "ops/pad.h"
#include "ops/reflect.h"
#include "ops/resize.h"
#include "ops/rotate.h"
#include "ops/scan.h"
#include "ops/sort.h"
#include "ops/sum.h"
#include "ops/threshold.h"
#include "ops/thumbnail.h"
#include "ops/tone.h"
#include "ops/transpose.h"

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
