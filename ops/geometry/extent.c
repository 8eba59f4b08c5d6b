#include "ops/geometry/extent.h"

#include "ops/color/conform.h"
#include "ops/engine/plan.h"
#include "ops/geometry/pad.h"
#include "ops/geometry/underlay.h"

static const Option options[] = {
    {.value = "WxH",
     .parse = parse_rectangle,
     .offset = offsetof(ExtentParams, canvas),
     .help = "the size of the result; +X+Y after it moves the canvas, as it moves a crop"},
    GRAVITY_OPTION(ExtentParams, gravity, "the side or corner that stays in place (default center)"),
    {0},
};

static Status expand(Plan *plan, const Step *step, Error *error) {
    const ExtentParams *params = step->params;
    Color color = params->color.given ? params->color : plan->background;
    Size image = size_of(&plan->shape), size = params->canvas.size, border = params->border;
    size = (Size){size.width ? size.width : image.width, size.height ? size.height : image.height};
    Offset corner = place_by_gravity(image, size, params->gravity, params->canvas.at);
    CanvasParams canvas = {{size.width + 2 * border.width, size.height + 2 * border.height},
                           {border.width - corner.x, border.height - corner.y},
                           color};
    if (!is_picture(&plan->shape)) return plan_append(plan, (Step){&canvas_op, &canvas}, error);
    bool shows_through = has_alpha(&plan->shape);
    TRY(plan_conform(plan, shape_for_color(plan->shape, color), error));
    if (shows_through) TRY(plan_append(plan, (Step){&underlay_op, &(UnderlayParams){color}}, error));
    return plan_append(plan, (Step){&canvas_op, &canvas}, error);
}

const Op extent_op = {
    .name = "extent",
    .summary = "Crop or fill with --background to an exact size",
    .details = "The background also shows through transparent pixels; --background none keeps them so.",
    .examples = "gpuimg resize 320x240 then extent 320x240 --background black in.ppm boxed.jpg\n"
                "gpuimg extent 600x600 --gravity south --background none in.ppm out.png",
    .kind = OP_ROWS,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(ExtentParams),
    .defaults = &(const ExtentParams){.gravity = GRAVITY_CENTER},
    .expand = expand,
};
