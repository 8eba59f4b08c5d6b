#include "ops/color/alpha.h"
#include "ops/color/channels.h"
#include "ops/color/clahe.h"
#include "ops/color/convert.h"
#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/flatten.h"
#include "ops/color/gray.h"
#include "ops/color/levels.h"
#include "ops/color/profile.h"
#include "ops/color/saturate.h"
#include "ops/color/threshold.h"
#include "ops/color/tone.h"
#include "ops/color/transparent.h"
#include "ops/engine/op_group.h"

static const Op *const ops[] = {&convert_op,     &gray_op,   &channels_op,  &extract_op,  &flatten_op,
                                &transparent_op, &alpha_op,  &depth_op,     &profile_op,  &invert_op,
                                &gamma_op,       &levels_op, &brighten_op,  &saturate_op, &normalize_op,
                                &equalize_op,    &clahe_op,  &threshold_op, NULL};

const OpGroup color_ops = {"Colour and tone", ops};
