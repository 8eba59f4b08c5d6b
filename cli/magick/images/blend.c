#include "cli/magick/images/blend.h"

#include "ops/color/conform.h"
#include "ops/color/extract.h"
#include "ops/color/lookup.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

Status plan_mixing(Plan *plan, Step step, Error *error) {
    Bytes profile = plan->metadata.icc;
    int colors = color_channels(&plan->shape);
    plan->metadata.icc = (Bytes){0};
    Status status = plan_add(plan, step, error);
    if (color_channels(&plan->shape) != colors) bytes_free(&profile);
    plan->metadata.icc = profile;
    return status;
}

typedef struct {
    SampleMap map;
    double percent;
} AlphaCurve;

static uint32_t unchanged(const Stage *stage, uint32_t value) {
    return value;
}

static uint32_t faded(const Stage *stage, uint32_t alpha) {
    return (uint32_t)(alpha * ((const AlphaCurve *)stage->params)->percent / 100 + .5);
}

static uint32_t hardened(const Stage *stage, uint32_t alpha) {
    return 2 * alpha > stage->in.maxval ? stage->in.maxval : 0;
}

static Status plan_lookup(Stage *stage, Error *error) {
    return stage_become_lookup(stage, unchanged, ((const AlphaCurve *)stage->params)->map, error);
}

static Status plan_alpha_curve(Plan *plan, AlphaCurve curve, Error *error) {
    static const Op curve_op = {
        .name = "alpha", .kind = OP_ROWS, .params_size = sizeof(AlphaCurve), .plan = plan_lookup};
    const Shape *in = &plan->shape;
    TRY(plan_conform(plan, picture_shape(in->width, in->height, color_channels(in) + 1, in->maxval), error));
    return plan_add(plan, (Step){&curve_op, &curve}, error);
}

Status plan_fade(Plan *plan, double percent, Error *error) {
    return plan_alpha_curve(plan, (AlphaCurve){faded, percent}, error);
}

Status plan_hard_alpha(Plan *plan, Error *error) {
    return plan_alpha_curve(plan, (AlphaCurve){hardened}, error);
}

/* The opacities in percent, of the overlay and of the image below it. */
typedef struct {
    double front, back;
} Opacities;

/* Past 100, a dissolve goes on by fading the image below. */
static Opacities opacities_of(const Style *style) {
    const Numbers *given = &style->defines.compose_shares;
    double front = number_or(given, 0, 100);
    if (style->compose == COMPOSE_DISSOLVE)
        return (Opacities){fmin(front, 100), number_or(given, 1, fmin(200 - front, 100))};
    if (style->compose != COMPOSE_BLEND || !given->has[0]) return (Opacities){100, 100};
    return (Opacities){front, number_or(given, 1, 100 - front)};
}

Status plan_blend(Plan *plan, const Action *action, Offset at, Error *error) {
    int compose = action->style.compose;
    bool had_alpha = has_extra_channel(&plan->shape);
    Opacities opacities = opacities_of(&action->style);
    if (opacities.front > 100) return FAIL(error, "gpuimg supports a blend of 0 to 100 percent");
    if (opacities.back < 100) TRY(plan_fade(plan, opacities.back, error));
    CompositeParams params = {.offset = at,
                              .blend = compose == COMPOSE_DISSOLVE ? BLEND_OVER
                                       : compose == COMPOSE_BLEND  ? BLEND_PLUS
                                       : compose == COMPOSE_COPY   ? BLEND_SRC
                                                                   : (Blend)compose,
                              .opacity = opacities.front,
                              .tiles = action->style.tiles_overlay};
    /* In ImageMagick, only Clear and Src reach beyond the overlay unless both images have alpha. */
    bool both_have_alpha = had_alpha && has_alpha(&operand_image(action->overlay, 0)->shape);
    params.spares_outside = action->spares_outside || compose == COMPOSE_COPY ||
                            !(both_have_alpha || compose == BLEND_CLEAR || compose == BLEND_SRC);
    TRY(plan_mixing(plan, (Step){&composite_op, &params, action->overlay}, error));
    return had_alpha ? STATUS_OK : plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error);
}
