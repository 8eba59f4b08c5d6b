#include "ops/measure/compare/pair.h"

#include <inttypes.h>

#include "ops/color/conform.h"
#include "ops/color/transparent.h"
#include "ops/combine/convert_operand.h"

/* The layout that holds both images. A second or fourth channel keeps the meaning that it has in `own`. */
static Shape common_layout(const Shape *own, const Shape *other) {
    int colors = (int)max64(color_channels(own), color_channels(other));
    Shape layout =
        picture_shape(own->width, own->height, colors + (has_extra_channel(own) || has_extra_channel(other)),
                      (uint32_t)max64(own->maxval, other->maxval));
    layout.last_is_data = has_data_channel(has_extra_channel(own) ? own : other);
    return layout;
}

Status expand_pair(Plan *plan, const Step *step, Error *error) {
    CompareParams params = *(const CompareParams *)step->params;
    const OperandImage *reference = operand_image(step->operand, 0);
    Shape a = reference->shape, b = plan->shape;
    const char *name = reference->name ? reference->name : "the other image";
    if (a.width != b.width || a.height != b.height)
        return FAIL(error,
                    "it is %" PRId64 "x%" PRId64 " and %s is %" PRId64 "x%" PRId64 "; compare needs one size",
                    b.width, b.height, name, a.width, a.height);
    if (a.maxval != b.maxval && !params.takes_any_depth)
        return FAIL(error, "it has maxval %u and %s has %u; --any-depth compares them at the larger", b.maxval,
                    name, a.maxval);
    TRY(plan_conform(plan, common_layout(&b, &a), error));
    if (params.ignores_hidden && has_alpha(&b)) TRY(plan_append(plan, erase_hidden_step(), error));
    Operand *operand = step->operand;
    TRY(convert_operand(&operand, &(Conversion){common_layout(&a, &b), .erases_hidden = params.ignores_hidden},
                        error));
    params.tolerance = (uint32_t)(params.fuzz * plan->shape.maxval / 100);
    params.alpha_is_added = has_extra_channel(&a) != has_extra_channel(&b);
    return plan_append(plan, (Step){step->op, &params, operand}, error);
}
